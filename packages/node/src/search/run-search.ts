import { LoreError } from "@lore/core";
import {
  loadLexicon,
  type RankedPage,
  RECIPE,
  rankPages,
  redact,
  splitLines,
  withoutSecretWords,
} from "@lore/core/internal";
import { type FreshIndex, withIndex } from "../cache/with-index.ts";
import { readForReading } from "../files/text-file.ts";
import { Judge } from "../freshness/judge.ts";
import { History } from "../history/history.ts";
import { logEvent } from "../log/log.ts";
import type { Context, LoreOptions } from "../settings/context.ts";
import { openForReading, type Reading } from "../store/reading.ts";
import { idOf } from "../store/scan.ts";
import { reportSkipped, reportUnknownKinds } from "../store/skipped.ts";
import type { Store } from "../store/store.ts";
import { touchedPaths } from "../store/typed-path.ts";

export interface SearchOptions extends LoreOptions {
  /** One wording, or several that are fused into one list. */
  query?: string | readonly string[] | undefined;
  /** Puts first the pages that cite these files, or anything under these folders. */
  touching?: readonly string[] | undefined;
  /** Keeps the pages of any of these kinds. */
  kinds?: readonly string[] | undefined;
  /** Keeps the pages that have all of these tags. */
  tags?: readonly string[] | undefined;
  /** A folder of Markdown to search in place, instead of the store. */
  in?: string | undefined;
  /** Also search the retired pages. */
  archived?: boolean | undefined;
  /** The default is 10. */
  limit?: number | undefined;
  /** `false` ranks the pages directly, with the same result. */
  cache?: boolean | undefined;
}

/** What a search reports beside its results. */
export interface SearchReport {
  /** The folder that was searched, or `null` where the project has no store. */
  folder: string | null;
  served_by: "index" | "scan";
  /** The pages that were left out for being too short or unreadable. */
  skipped: string[];
  /** Query words that no page has, in any form. */
  unmatched: string[];
  /** Query words that no page has, and that were matched as a typo or a prefix. */
  guessed: string[];
}

export interface Search {
  report: SearchReport;
  pages: RankedPage[];
  /** The terms that were found, the most telling first. */
  terms: string[];
  /** Redacted, to be echoed. */
  wordings: string[];
  limit: number;
  reading: Reading;
  judge: Judge;
  linesOf(page: RankedPage): string[];
}

/** What searches for pages and for passages share: rank, warn and log. */
export async function runSearch(options: SearchOptions): Promise<Search> {
  const { query = [], touching: typed = [], limit = 10, kinds = [], tags } = options;
  const wordings = [...new Set([query].flat())].filter((wording) => wording.trim() !== "");
  checkRequest(wordings, typed, limit);
  const reading = await openForReading(options);
  const { collection, context, store } = reading;
  const judge = new Judge(reading.root, context, options);
  const search = { wordings: wordings.map(redact), limit, reading, judge, linesOf: lineReader(reading) };
  if (store && !store.exists) {
    return {
      ...search,
      pages: [],
      terms: [],
      report: { folder: null, served_by: "scan", skipped: [], unmatched: [], guessed: [] },
    };
  }

  const touching = typed.flatMap((path) => touchedPaths(path, reading, context));
  const { index, ranking } = await withIndex(collection, context, options.cache ?? true, async (index) => {
    const lexicon = await loadLexicon(index.corpus.languages());
    const setting = {
      corpus: index.corpus,
      lexicon,
      recipe: RECIPE,
      globMatcher: await loadGlobMatcher(touching, index),
    };
    return {
      index,
      ranking: rankPages({ wordings, touching, formerly: judge.moves.formerly, kinds, tags, limit }, setting),
    };
  });
  const { pages, terms } = ranking;
  const unmatched = withoutSecretWords(ranking.unmatched, wordings);
  const guessed = withoutSecretWords(ranking.guessed, wordings);
  const skipped = reportSkipped(index, reading);
  if (pages.length === 0) reportUnknownKinds(kinds, context);
  if (store) {
    logEvent(store, context, "search", {
      query: wordings.join(" | "),
      touching: touching.length > 0 ? touching : undefined,
      hits: pages.length,
      top: pages[0]?.record.id ?? null,
      skipped: skipped.length || undefined,
    });
    await keepHandEdits(store, index, context);
  }
  return {
    ...search,
    pages,
    terms,
    report: { folder: collection.dir, served_by: index.servedBy, skipped, unmatched, guessed },
  };
}

/** The id of the page that replaces this one, or the name in its stamp where there is no such page. */
export function successorOf({ successor, supersededBy }: RankedPage, reading: Reading): string | null {
  return successor === undefined ? supersededBy : reading.identify(successor).id;
}

function checkRequest(wordings: readonly string[], touching: readonly string[], limit: number): void {
  if ((wordings.length === 0 && touching.length === 0) || touching.includes("")) {
    throw new LoreError(
      "usage",
      "a search needs words, or a path",
      'lore search "some words", or lore search --touching PATH',
    );
  }
  if (!Number.isInteger(limit) || limit < 1) {
    throw new LoreError("usage", "the limit must be a whole number, 1 or more", "lore search -k 10 …");
  }
}

async function loadGlobMatcher(touching: string[], { corpus }: FreshIndex) {
  const isNeeded = touching.length > 0 && corpus.labelsStartingWith("glob", "").length > 0;
  return isNeeded ? (await import("./globs.ts")).matchGlob : undefined;
}

function lineReader(reading: Reading): Search["linesOf"] {
  const read = new Map<string, string[]>();
  return ({ name }) => {
    const lines = read.get(name) ?? splitLines(readForReading(reading.identify(name).path) ?? "");
    read.set(name, lines);
    return lines;
  };
}

/** A search is often the only command between a hand edit and a `git clean`. It adds to a history, but starts none. */
async function keepHandEdits(store: Store, { reread }: FreshIndex, context: Context): Promise<void> {
  if (reread.length === 0 || store.mode === "tracked") return;
  const history = new History(store.place, context);
  if (history.state()) (await import("../history/sweep.ts")).recordPages(store, reread.map(idOf), history);
}
