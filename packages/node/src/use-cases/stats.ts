import { LoreError } from "@lore/core";
import { type Health, leadingDate, type Stats, summariseHealth, summariseLog } from "@lore/core/internal";
import { Inspection } from "../check/inspection.ts";
import { readLog } from "../log/log.ts";
import type { LoreOptions } from "../settings/context.ts";
import { openStore } from "../store/open.ts";

export interface StatsOptions extends LoreOptions {
  /** `YYYY-MM-DD`, in local time, with or without a time after it. */
  since?: string | undefined;
}

export interface StatsResult extends Stats {
  /** The pages as they are now, whatever `since` is. */
  health: Health;
}

export async function readStats(options: StatsOptions = {}): Promise<StatsResult> {
  const since = options.since?.replace(" ", "T");
  if (since !== undefined && !(leadingDate(since) && /^.{10}(?:T\d\d:\d\d(?::\d\d)?)?$/.test(since))) {
    throw new LoreError(
      "usage",
      `"${options.since}" is not a date as YYYY-MM-DD`,
      "lore stats --since 2026-01-31",
    );
  }
  const { store, context } = await openStore(options);
  return { ...summariseLog(readLog(store), since), health: await healthOf(new Inspection(store, context)) };
}

async function healthOf(inspection: Inspection): Promise<Health> {
  const { shelf, ids } = inspection;
  const pages = (await inspection.verdicts(shelf.ids)).map(({ id, freshness, verified }) => ({
    id,
    kind: shelf.page(id).kind,
    status: inspection.standingOf(id),
    freshness,
    verified,
  }));
  const links = inspection.pageProblems(ids).filter(({ code }) => code === "dangling_link");
  return summariseHealth(
    pages,
    links.map(({ id, subject }) => ({ id, target: subject })),
  );
}
