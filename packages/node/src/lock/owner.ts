import { hostname, uptime } from "node:os";
import { systemCode } from "../files/attempt.ts";
import { entryAt } from "../files/paths.ts";
import { readPlainFile } from "../files/plain-file.ts";

/** pagelore's wait for an owner that cannot be asked: one on another machine, or one that left no name. */
const UNKNOWN_OWNER_MS = 30_000;
/** Allows for a clock that was set since the machine or the process started. */
const CLOCK_SLACK_MS = 60_000;
/** A lock dated further ahead than two machines' clocks differ would never grow old. */
const FAR_FUTURE_MS = 3_600_000;

export interface Holding {
  /** Differs from one taking of a lock to the next. */
  token: string;
  owner: string;
  isAbandoned(): boolean;
}

export function ownerLine(): string {
  return `${process.pid} ${hostname()}`;
}

export function readHolding(lockPath: string): Holding | undefined {
  const stats = entryAt(lockPath);
  if (!stats) return undefined;
  const owner = readPlainFile(lockPath)?.toString("utf8", 0, 300).trim() ?? "";
  const [, pid, host] = /^([1-9]\d{0,8}) (.+)$/.exec(owner) ?? [];
  const isOlderThan = (seconds: number) => stats.ctimeMs < Date.now() - seconds * 1000 - CLOCK_SLACK_MS;
  return {
    token: `${stats.ino} ${stats.mtimeMs} ${owner}`,
    owner,
    isAbandoned() {
      const age = Date.now() - stats.mtimeMs;
      if (host !== hostname()) return age > UNKNOWN_OWNER_MS || age < -FAR_FUTURE_MS;
      // Process ids come round again after a reboot, and in every new container.
      if (isOlderThan(Number(pid) === process.pid ? process.uptime() : uptime())) return true;
      return !isRunning(Number(pid));
    },
  };
}

export function isRunning(pid: number): boolean {
  try {
    process.kill(pid, 0);
  } catch (error) {
    return systemCode(error) !== "ESRCH";
  }
  // A killed process that its parent has not collected still answers the signal.
  return (
    process.platform !== "linux" || !/\) Z [^)]*$/.test(readPlainFile(`/proc/${pid}/stat`)?.toString() ?? "")
  );
}
