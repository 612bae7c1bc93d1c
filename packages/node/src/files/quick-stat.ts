import { constants, lstatSync } from "node:fs";
import type { Stamp } from "@lore/core/internal";

/** The part of a file's `lstat` that a scan needs. It is valid only until the next call. */
export interface QuickStat extends Stamp {
  mode: number;
}

type Lstat = (path: string) => QuickStat | undefined;
type RawLstat = (
  path: string,
  bigint: false,
  callback: undefined,
  throwIfNoEntry: false,
) => Float64Array | undefined;

/** Where Node's binding puts each number. A time is seconds, then nanoseconds. */
const FIELD = { mode: 1, ino: 7, size: 8, mtime: 12, ctime: 14 };
/** Below this many files the saving is less than the cost of checking the binding. */
const WORTH_IT_FROM = 300;

const publicLstat: Lstat = (path) => lstatSync(path, { throwIfNoEntry: false });

/**
 * An `lstat` for a folder of `count` entries. Node 20 builds four `Date`s for each call, which takes as long
 * as the system call; later versions do not. So on Node 20 alone, whose internals no longer change, this
 * reads the numbers from the binding under `lstatSync`, once the two have agreed about `probe`.
 */
export function lstatFor(count: number, probe: string): Lstat {
  if (count < WORTH_IT_FROM || !process.versions.node.startsWith("20.") || process.platform === "win32")
    return publicLstat;
  try {
    const quick = rawLstat(
      (process as unknown as { binding(name: string): { lstat: RawLstat } }).binding("fs").lstat,
    );
    const [expected, actual] = [publicLstat(probe), quick(probe)];
    const agree = (["mode", "ino", "size", "mtimeMs", "ctimeMs"] as const).every(
      (key) => expected && expected[key] === actual?.[key],
    );
    return agree ? quick : publicLstat;
  } catch {
    return publicLstat;
  }
}

export function typeOf({ mode }: QuickStat): "file" | "folder" | "symlink" | "other" {
  const type = mode & constants.S_IFMT;
  if (type === constants.S_IFREG) return "file";
  return type === constants.S_IFDIR ? "folder" : type === constants.S_IFLNK ? "symlink" : "other";
}

function rawLstat(lstat: RawLstat): Lstat {
  const stat = { mode: 0, ino: 0, size: 0, mtimeMs: 0, ctimeMs: 0 };
  return (path) => {
    const fields = lstat(path, false, undefined, false);
    if (!fields) return undefined;
    stat.mode = fields[FIELD.mode] ?? 0;
    stat.ino = fields[FIELD.ino] ?? 0;
    stat.size = fields[FIELD.size] ?? 0;
    stat.mtimeMs = (fields[FIELD.mtime] ?? 0) * 1e3 + (fields[FIELD.mtime + 1] ?? 0) / 1e6;
    stat.ctimeMs = (fields[FIELD.ctime] ?? 0) * 1e3 + (fields[FIELD.ctime + 1] ?? 0) / 1e6;
    return stat;
  };
}
