import { LoreError } from "@lore/core";
import { leadingDate, type Stats, summariseLog } from "@lore/core/internal";
import { readLog } from "../log/log.ts";
import type { LoreOptions } from "../settings/context.ts";
import { openStore } from "../store/open.ts";

export interface StatsOptions extends LoreOptions {
  /** `YYYY-MM-DD`, in local time, with or without a time after it. */
  since?: string | undefined;
}

export async function readStats(options: StatsOptions = {}): Promise<Stats> {
  const since = options.since?.replace(" ", "T");
  if (since !== undefined && !(leadingDate(since) && /^.{10}(?:T\d\d:\d\d(?::\d\d)?)?$/.test(since))) {
    throw new LoreError(
      "usage",
      `"${options.since}" is not a date as YYYY-MM-DD`,
      "lore stats --since 2026-01-31",
    );
  }
  return summariseLog(readLog((await openStore(options)).store), since);
}
