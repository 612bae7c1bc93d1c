import { spawnSync } from "node:child_process";
import { dirname } from "node:path";
import type { Context } from "../settings/context.ts";

/** Git's output, or nothing if git is missing or fails. */
export function runGit(folder: string, args: readonly string[], context: Context): string | undefined {
  return runGitForBytes(folder, args, context)?.toString();
}

export function runGitForBytes(
  folder: string,
  args: readonly string[],
  { env }: Context,
  input = "",
): Buffer | undefined {
  const result = spawnSync(
    "git",
    [
      "-C",
      folder,
      "--no-replace-objects",
      "-c",
      "core.fsmonitor=false",
      "-c",
      "core.quotePath=false",
      ...args,
    ],
    {
      // Windows looks for a program in the working folder first, where a repository could plant one.
      cwd: dirname(process.execPath),
      env,
      input,
      stdio: ["pipe", "pipe", "ignore"],
      maxBuffer: 1 << 30,
    },
  );
  return result.status === 0 ? result.stdout : undefined;
}
