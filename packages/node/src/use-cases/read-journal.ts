import { join } from "node:path";
import { LoreError } from "@lore/core";
import {
  caseless,
  compareText,
  JOURNAL_FILE,
  type JournalEntry,
  parseJournal,
  redact,
  type Scope,
} from "@lore/core/internal";
import { entryAt } from "../files/paths.ts";
import { readForReading } from "../files/text-file.ts";
import { badJournalLines } from "../journal/bad-lines.ts";
import { openScopes, type ScopeOptions } from "../store/open.ts";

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
  const { stores, context } = await openScopes(options);
  const all = stores.flatMap(({ dir, scope }) => {
    const path = join(dir, JOURNAL_FILE);
    const text = readForReading(path);
    if (text === undefined && entryAt(path))
      context.notify({
        code: "unreadable",
        message: `skipped ${path}, which is not a readable regular file`,
      });
    const { entries, badLines } = parseJournal(text ?? "");
    if (badLines.length > 0) context.notify(badJournalLines(path, badLines));
    return entries.map((entry) => ({ ...entry, scope, path }));
  });
  const chosen = all
    .filter((entry) => type === undefined || caseless(entry.type) === caseless(type))
    .sort((a, b) => compareText(a.date, b.date) || a.line - b.line);
  const entries = chosen.slice(-limit).map((entry) => ({ ...entry, summary: redact(entry.summary) }));
  return { entries, total: chosen.length };
}
