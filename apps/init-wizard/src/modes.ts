import type { InitResult, StoreMode } from "@lore/node";

export const MODES: Record<StoreMode, string> = {
  gitignored: "in .memory/, hidden from git",
  tracked: "in .memory/, committed and reviewed with the code",
  home: "under your home folder, linked from .memory",
};

export function isMode(value: string): value is StoreMode {
  return Object.hasOwn(MODES, value);
}

export function describeChange({ action, path, detail }: InitResult["changes"][number]): string {
  return `${action} ${path}  (${detail})`;
}
