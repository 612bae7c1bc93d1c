import { join } from "node:path";
import { LoreError } from "@lore/core";
import {
  caseless,
  compareText,
  FACT_ARCHIVE,
  type JournalEntry,
  localDate,
  NOTE_TYPES,
  parseJournal,
  redact,
  refuseUnknownType,
  type Scope,
  withSortDates,
} from "@lore/core/internal";
import { entryAt } from "../files/paths.ts";
import { badJournalLines } from "../journal/bad-lines.ts";
import { limitOf, readWithinLimit, tooLarge } from "../store/file-limits.ts";
import { journalFileOf } from "../store/note-files.ts";
import type { ScopeOptions } from "../store/open.ts";
import { openForReading } from "../store/reading.ts";

const DEFAULT_LIMIT = 10;

export interface JournalOptions extends ScopeOptions {
  type?: string | undefined;
  limit?: number | undefined;
}

export interface JournalResult {
  /** The latest last. */
  entries: (JournalEntry & { scope: Scope; path: string; line: number })[];
  /** How many there are, the limit aside. */
  total: number;
}

/** The latest entries, of both scopes unless one is named. */
export async function readJournal(options: JournalOptions = {}): Promise<JournalResult> {
  const { type, limit = DEFAULT_LIMIT } = options;
  if (!Number.isInteger(limit) || limit < 1)
    throw new LoreError("usage", "the limit must be a whole number from 1 up", "lore note --limit 20");
  const { places, context } = await openForReading({ ...options, in: undefined });
  const all = places.flatMap((place) => {
    const { dir, scope } = place;
    const path = join(dir, journalFileOf(place));
    const text = readWithinLimit(path);
    const entry = entryAt(path);
    if (entry && entry.size > limitOf(path)) context.notify(tooLarge(path));
    else if (entry && text === undefined)
      context.notify({
        code: "unreadable",
        message: `skipped ${path}, which is not a readable regular file`,
      });
    const { entries, badLines } = parseJournal(text ?? "");
    if (badLines.length > 0) context.notify(badJournalLines(path, badLines));
    return withSortDates(
      entries.map((entry) => ({ ...entry, scope, path })),
      localDate(context.now()),
    );
  });
  if (type !== undefined) {
    // A line that is added by hand may have a type of its own.
    const used = new Set(all.map(({ entry }) => caseless(entry.type)));
    if (!used.has(caseless(type))) refuseUnknownType(caseless(type), [...NOTE_TYPES, FACT_ARCHIVE]);
  }
  const chosen = all
    .filter(({ entry }) => type === undefined || caseless(entry.type) === caseless(type))
    .sort((a, b) => compareText(a.sortDate, b.sortDate) || a.entry.line - b.entry.line);
  const entries = chosen.slice(-limit).map(({ entry }) => ({ ...entry, summary: redact(entry.summary) }));
  return { entries, total: chosen.length };
}
