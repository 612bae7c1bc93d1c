import type { Scope } from "../scope.ts";

export const FAULT_TYPES = ["pin_over_budget", "rejected_write", "unflushed_write", "corrupt_file"] as const;

/** Something that should have reached the agent or the store, and did not. */
export interface Fault {
  type: (typeof FAULT_TYPES)[number];
  message: string;
  /** The item or file concerned. */
  id?: string;
  scope?: Scope;
}
