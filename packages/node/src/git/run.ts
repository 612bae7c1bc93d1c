import { spawnSync } from "node:child_process";
import { dirname } from "node:path";
import type { Context } from "../settings/context.ts";

/** Git's output, or nothing if git is missing or fails. */
export function runGit(folder: string, args: readonly string[], { env }: Context): string | undefined {
  const result = spawnSync(
    "git",
    ["-C", folder, "-c", "core.fsmonitor=false", "-c", "core.quotePath=false", ...args],
    {
      // Windows looks for a program in the working folder first, where a repository could plant one.
      cwd: dirname(process.execPath),
      env,
      encoding: "utf8",
      stdio: ["ignore", "pipe", "ignore"],
      maxBuffer: 1 << 28,
    },
  );
  return result.status === 0 ? result.stdout : undefined;
}
