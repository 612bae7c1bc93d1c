import { LoreError, type Passage } from "@lore/core";
import {
  excerpt,
  loadLexicon,
  type RankedPage,
  RECIPE,
  rankPages,
  readPassage,
  roundScore,
  splitLines,
} from "@lore/core/internal";
import { type FreshIndex, withIndex } from "../cache/with-index.ts";
import { readForReading } from "../files/text-file.ts";
import { History } from "../history/history.ts";
import { logEvent } from "../log/log.ts";
import type { Context, LoreOptions } from "../settings/context.ts";
import { openForReading, type Reading } from "../store/reading.ts";
import { idOf } from "../store/scan.ts";
import { reportSkipped } from "../store/skipped.ts";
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
  /** The default is 10. */
  limit?: number | undefined;
  /** `false` ranks the pages directly, with the same result. */
  cache?: boolean | undefined;
}

export interface Hit {
  id: string;
  type: "page";
  slug: string;
  title: string;
  kind: string;
  scope: "project";
  score: number;
  updated: string;
  status: string;
  superseded_by: string | null;
  sources: string[];
  /** The asked paths that the page cites. */
  touching: string[];
  path: string;
  /** The best passage. `null` only for a page with no text. */
  passage: Passage | null;
  /** One line of that passage, around what matched. */
  snippet: string;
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

export interface SearchResult extends SearchReport {
  hits: Hit[];
}

/** Ranks the pages of the store, or of a folder. It never creates a store. */
export async function searchPages(options: SearchOptions): Promise<SearchResult> {
  const { report, found } = await runSearch(options);
  return { ...report, hits: found.map(({ hit }) => hit) };
}

/** A hit, with all of its page's passages that match. */
export interface Found {
  hit: Hit;
  name: string;
  passages: (Passage & { score: number })[];
}

async function runSearch(options: SearchOptions): Promise<{ report: SearchReport; found: Found[] }> {
  const { query = [], touching: typed = [], limit = 10, kinds, tags } = options;
  const wordings = (typeof query === "string" ? [query] : query).filter((wording) => wording.trim() !== "");
  checkRequest(wordings, typed, limit);
  const reading = await openForReading(options);
  const { collection, context, store } = reading;
  if (store && !store.exists) {
    return {
      report: { folder: null, served_by: "scan", skipped: [], unmatched: [], guessed: [] },
      found: [],
    };
  }

  const touching = typed.flatMap((path) => touchedPaths(path, reading, context));
  const { index, ranking } = await withIndex(collection, context, options.cache ?? true, async (index) => {
    const lexicon = await loadLexicon(index.corpus.languages());
    const setting = { corpus: index.corpus, lexicon, recipe: RECIPE };
    return { index, ranking: rankPages({ wordings, touching, kinds, tags, limit }, setting) };
  });
  const found = ranking.pages.map((page) => describe(page, ranking.terms, reading));
  const skipped = reportSkipped(index, reading);
  if (store) {
    const asked = { query: wordings.join(" | "), ...(touching.length > 0 && { touching }) };
    const outcome = {
      hits: found.length,
      top: found[0]?.hit.id ?? null,
      ...(skipped.length > 0 && { skipped: skipped.length }),
    };
    logEvent(store, context, "search", { ...asked, ...outcome });
    await keepHandEdits(store, index, context);
  }
  const { unmatched, guessed } = ranking;
  return {
    report: { folder: collection.dir, served_by: index.servedBy, skipped, unmatched, guessed },
    found,
  };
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

function describe(page: RankedPage, terms: string[], reading: Reading): Found {
  const { title, kind, updated, status, sources } = page.record;
  const { id, slug, path } = reading.identify(page.name);
  const lines = splitLines(readForReading(path) ?? "");
  const best = page.passages[0];
  const passage = best ? readPassage(best.passage, lines) : null;
  const hit: Hit = {
    id,
    type: "page",
    slug,
    title,
    kind,
    scope: "project",
    score: roundScore(page.score),
    updated,
    status,
    superseded_by: page.supersededBy,
    sources,
    touching: page.touching,
    path,
    passage,
    snippet: excerpt(passage?.text ?? "", terms),
  };
  return {
    hit,
    name: page.name,
    passages: page.passages.map(({ passage, score }) => ({ ...readPassage(passage, lines), score })),
  };
}

/** A search is often the only command between a hand edit and a `git clean`. It adds to a history, but starts none. */
async function keepHandEdits(store: Store, { reread }: FreshIndex, context: Context): Promise<void> {
  if (reread.length === 0 || store.mode === "tracked") return;
  const history = new History(store.place, context);
  if (history.state()) (await import("../history/sweep.ts")).recordPages(store, reread.map(idOf), history);
}
