import { join } from "node:path";
import { FACTS_FILE, JOURNAL_FILE, type Part, type Segment } from "@lore/core/internal";
import { entryAt } from "../files/paths.ts";
import { wholePart } from "./segment-files.ts";
import { stampText, UNSETTLED } from "./settled.ts";

/*
 * A journal only grows, so its index is a base for the lines up to some point, and a delta for the later
 * lines and the facts. The first name of each is its cover, in JSON.
 */

export interface BaseCover {
  /** The stretch of the journal that it holds. */
  chars: number;
  lines: number;
  hash: string;
  badLines: number[];
}

export interface DeltaCover {
  /** The hash in the cover of the base that it continues, if any. */
  base: string | null;
  stamps: string;
  /** Of the whole journal. */
  badLines: number[];
}

export interface NoteIndex {
  parts: Part[];
  badLines: number[];
}

/** Nothing for a store with neither facts nor a journal. */
export function noteStamps(dir: string): string | undefined {
  const entries = [FACTS_FILE, JOURNAL_FILE].map((name) => entryAt(join(dir, name)));
  return entries.some(Boolean)
    ? entries.map((entry) => (entry ? stampText(entry) : "none")).join()
    : undefined;
}

export function coverOf<Cover>(segment: Segment | undefined): Cover | undefined {
  return segment && JSON.parse(segment.names[0] ?? "{}");
}

/** Nothing unless the two belong together, and to the files as they are now. */
export function openNoteIndex(
  stamps: string,
  base: Segment | undefined,
  delta: Segment | undefined,
): NoteIndex | undefined {
  const cover = coverOf<DeltaCover>(delta);
  if (!delta || cover?.stamps !== stamps || stamps.includes(UNSETTLED)) return undefined;
  if (cover.base === null) return { parts: [wholePart(delta)], badLines: cover.badLines };
  const isPair = base && coverOf<BaseCover>(base)?.hash === cover.base;
  return isPair ? { parts: [base, delta].map(wholePart), badLines: cover.badLines } : undefined;
}
