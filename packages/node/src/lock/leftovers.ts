import { readdirSync, unlinkSync } from "node:fs";
import { join } from "node:path";
import { attempt } from "../files/attempt.ts";
import { entryAt } from "../files/paths.ts";
import { isRunning } from "./owner.ts";

/** A writer on another machine has a process id that looks dead here, so age must agree. */
const LEFTOVER_AGE_MS = 60_000;

/** Deletes the temporary files that killed processes left in a folder. */
export function removeLeftovers(folder: string): void {
  for (const name of attempt(() => readdirSync(folder)) ?? []) {
    if (!isOfDeadProcess(name)) continue;
    const path = join(folder, name);
    if (Date.now() - (entryAt(path)?.mtimeMs ?? Date.now()) > LEFTOVER_AGE_MS)
      attempt(() => unlinkSync(path));
  }
}

/** Whether a name is one that `temporaryPath` made for a process that is no longer running here. */
export function isOfDeadProcess(name: string): boolean {
  const pid = name.startsWith(".") && /\.([1-9]\d{0,8})\.\d+\.tmp$/.exec(name)?.[1];
  return Boolean(pid) && !isRunning(Number(pid));
}
