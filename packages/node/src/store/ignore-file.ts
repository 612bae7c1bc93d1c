import { join } from "node:path";
import { entryAt } from "../files/paths.ts";
import { ensureLines } from "../files/plain-file.ts";
import { exclude } from "../git/exclude.ts";
import type { Store } from "./store.ts";

export const LOG_FILE = ".log.jsonl";

export const HIDE_ALL = ["# lore: this store stays on this machine", "*"];
export const HIDE_PRIVATE = [LOG_FILE, ".*.lock", ".*.tmp"];
/** Lets a `.gitignore` that lore had to add to somebody's store stay out of `git status`. */
export const HIDE_ITSELF = "/.gitignore";

/** Makes sure that git cannot see the log, without changing whether it sees the pages. */
export function hideLog(store: Store): boolean {
  if (store.mode === "gitignored") return true;
  // The store's .gitignore leaves with its branch, and the log would stay behind in plain sight.
  if (store.checkout && store.mode !== "home" && !entryAt(join(store.dir, LOG_FILE))) {
    exclude(store.checkout, join(store.dir, LOG_FILE));
  }
  const path = join(store.dir, ".gitignore");
  return ensureLines(path, entryAt(path) ? [LOG_FILE] : [...HIDE_PRIVATE, HIDE_ITSELF]);
}
