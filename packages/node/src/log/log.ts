import { join } from "node:path";
import { LoreError } from "@lore/core";
import { localTimestamp, redact } from "@lore/core/internal";
import { replaceFile } from "../files/atomic.ts";
import { attempt } from "../files/attempt.ts";
import { appendPlainFile, readPlainFile } from "../files/plain-file.ts";
import type { Context } from "../settings/context.ts";
import { hideLog, LOG_FILE } from "../store/ignore-file.ts";
import type { Store } from "../store/store.ts";

/** Past this size the older half is dropped. */
const LARGEST_LOG_BYTES = 1 << 20;
const LONGEST_VALUE = 300;
const LONGEST_LIST = 20;

/** The first is lore's own, for an agent that exports none. */
const SESSION_VARIABLES = [
  "LORE_SESSION_ID",
  "CLAUDE_CODE_SESSION_ID",
  "CODEX_THREAD_ID",
  "CODEX_SESSION_ID",
  "COPILOT_AGENT_SESSION_ID",
  "PI_SESSION_ID",
  "GEMINI_SESSION_ID",
];

/** Appends one record. With no store, or with a log that cannot be written or hidden, it does nothing. */
export function logEvent(
  store: Store,
  context: Context,
  event: string,
  details: Record<string, unknown>,
): void {
  if (!store.exists || !hideLog(store)) return;
  const session = SESSION_VARIABLES.map((name) => context.env[name]).find(Boolean);
  const record = { ts: localTimestamp(context.now()), event, session, ...details };
  const path = join(store.dir, LOG_FILE);
  const size = appendPlainFile(path, `${JSON.stringify(record, shorten)}\n`, 0o600) ?? 0;
  if (size > LARGEST_LOG_BYTES) dropOlderHalf(path);
}

/** Runs a change, and logs its refusal. */
export async function loggingRefusal<T>(
  store: Store,
  context: Context,
  slug: string,
  change: () => Promise<T>,
): Promise<T> {
  try {
    return await change();
  } catch (error) {
    if (error instanceof LoreError)
      logEvent(store, context, "reject", { code: error.code, slug, reason: error.message });
    throw error;
  }
}

export function readLog(store: Store): string {
  return readPlainFile(join(store.dir, LOG_FILE))?.toString() ?? "";
}

/** Redacts first, since a secret that is cut short may no longer look like one. */
function shorten(_key: string, value: unknown): unknown {
  if (typeof value === "string") return redact(value).slice(0, LONGEST_VALUE);
  return Array.isArray(value) ? value.slice(0, LONGEST_LIST) : value;
}

/** A line that another process appends meanwhile can be lost, which is cheaper than a lock on every search. */
function dropOlderHalf(path: string): void {
  const log = readPlainFile(path);
  if (!log || log.length <= LARGEST_LOG_BYTES) return;
  attempt(() => replaceFile(path, log.subarray(log.indexOf("\n", -LARGEST_LOG_BYTES / 2) + 1), 0o600));
}
