import { spawnSync } from "node:child_process";
import { dirname } from "node:path";
import type { Context } from "../settings/context.ts";

/** Git's own merge of three files, left in `ours`. False for a conflict, and for files that it cannot merge. */
export function mergeAsText(base: string, ours: string, theirs: string, { env }: Context): boolean {
  const labels = ["-L", "ours", "-L", "base", "-L", "theirs"];
  const { status } = spawnSync("git", ["merge-file", ...labels, "--", ours, base, theirs], {
    // As for `runGit`, the working folder must not be the repository.
    cwd: dirname(process.execPath),
    env,
    stdio: "ignore",
  });
  return status === 0;
}
