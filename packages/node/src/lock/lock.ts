import { linkSync, rmSync, unlinkSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { LoreError } from "@lore/core";
import { shellWord } from "@lore/core/internal";
import { temporaryPath } from "../files/atomic.ts";
import { attempt, systemCode } from "../files/attempt.ts";
import type { Context } from "../settings/context.ts";
import { type Holding, ownerLine, readHolding } from "./owner.ts";

const DEFAULT_PATIENCE_MS = 20_000;
const LONGEST_PAUSE_MS = 250;
const DEEPEST_GUARD = 3;

export interface Lock {
  /** False if another process took the lock over, having judged this one dead. */
  isHeld(): boolean;
  release(): void;
}

/** Waits for as long as the lock keeps changing hands, and fails once one owner has kept it too long. */
export async function lockFile(path: string, { env }: Context): Promise<Lock> {
  const patience =
    Number(env.LORE_LOCK_TIMEOUT_MS) > 0 ? Number(env.LORE_LOCK_TIMEOUT_MS) : DEFAULT_PATIENCE_MS;
  let waitingOn: string | undefined;
  let since = Date.now();
  for (let pause = 5; ; pause = Math.min(pause * 1.5, LONGEST_PAUSE_MS)) {
    const lock = tryLockFile(path);
    if (lock) return lock;
    const holding = readHolding(lockPathOf(path));
    if (holding?.token !== waitingOn) [waitingOn, since] = [holding?.token, Date.now()];
    else if (Date.now() - since > patience) throw timeout(path, holding, patience);
    await new Promise((wake) => setTimeout(wake, pause * (0.5 + Math.random())));
  }
}

export function tryLockFile(path: string): Lock | undefined {
  return tryLock(lockPathOf(path), 0);
}

/** pagelore's name for it, so that each program waits for the other. */
function lockPathOf(path: string): string {
  return join(dirname(path), `.${basename(path)}.lock`);
}

function tryLock(lockPath: string, depth: number): Lock | undefined {
  const holding = readHolding(lockPath);
  if (holding && !(holding.isAbandoned() && removeAbandoned(lockPath, holding, depth))) return undefined;
  if (!createExclusively(lockPath)) return undefined;
  const token = readHolding(lockPath)?.token;
  const isHeld = () => readHolding(lockPath)?.token === token;
  return { isHeld, release: () => void (isHeld() && attempt(() => unlinkSync(lockPath))) };
}

/**
 * Two waiters can both find the owner dead, and the slower would delete the lock that the quicker has
 * just taken. So deleting takes a lock of its own, and looks again under it.
 */
function removeAbandoned(lockPath: string, abandoned: Holding, depth: number): boolean {
  const guard = depth < DEEPEST_GUARD ? tryLock(`${lockPath}.lock`, depth + 1) : { release() {} };
  if (!guard) return false;
  try {
    if (readHolding(lockPath)?.token === abandoned.token) rmSync(lockPath, { force: true, recursive: true });
    return true;
  } finally {
    guard.release();
  }
}

/** A hard link makes the lock appear with its owner's name in it, so a kill cannot leave a nameless one. */
function createExclusively(lockPath: string): boolean {
  const staged = temporaryPath(lockPath);
  const options = { flag: "wx", mode: 0o600 };
  try {
    writeFileSync(staged, ownerLine(), options);
    try {
      linkSync(staged, lockPath);
    } catch (error) {
      if (systemCode(error) === "EEXIST") return false;
      // Some file systems have no hard links.
      writeFileSync(lockPath, ownerLine(), options);
    }
    return true;
  } catch (error) {
    if (systemCode(error) === "EEXIST") return false;
    throw error;
  } finally {
    attempt(() => unlinkSync(staged));
  }
}

function timeout(path: string, holding: Holding | undefined, patience: number): LoreError {
  const owner = holding?.owner ? `process ${holding.owner.replace(" ", " on ")}` : "an unknown process";
  return new LoreError(
    "lock_timeout",
    `${basename(path)} has been locked by ${owner} for over ${patience / 1000} s, so nothing was written`,
    `run the command again; if that process is not writing, rm ${shellWord(lockPathOf(path))}`,
  );
}
