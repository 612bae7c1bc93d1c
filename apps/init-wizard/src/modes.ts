import type { StoreMode } from "@lore/node";

export const MODES: Record<StoreMode, string> = {
  gitignored: "in .memory/, hidden from git",
  tracked: "in .memory/, committed and reviewed with the code",
  home: "under your home folder, linked from .memory",
};
