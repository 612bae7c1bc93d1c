import { join } from "node:path";
import { pathWithin } from "../files/paths.ts";
import type { Context } from "../settings/context.ts";
import type { Store } from "../store/store.ts";
import { startGit } from "./run.ts";

/** A change that large, such as a reformatting, says little about what is being worked on. */
const MOST_FILES = 300;

/** What is modified, staged, deleted or new in the working tree, from the project root. A new folder counts once. */
export async function changedFiles({ checkout, root }: Store, context: Context): Promise<string[]> {
  if (!checkout) return [];
  const args = ["--no-optional-locks", "status", "--porcelain", "-z", "--no-renames", "--ignore-submodules"];
  const entries = (await startGit(root, [...args, "--", ".", ":!.memory"], context))?.split("\0") ?? [];
  return entries
    .filter((entry) => entry !== "")
    .slice(0, MOST_FILES)
    .flatMap((entry) => pathWithin(root, join(checkout.root, entry.slice("XY ".length))) ?? []);
}
