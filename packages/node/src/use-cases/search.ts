import type { Passage } from "@lore/core";
import { excerpt, type RankedPage, readPassage, roundScore } from "@lore/core/internal";
import type { Verdict } from "../freshness/judge.ts";
import {
  runSearch,
  type Search,
  type SearchOptions,
  type SearchReport,
  successorOf,
} from "../search/run-search.ts";

export interface Hit extends Verdict {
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

export interface SearchResult extends SearchReport {
  hits: Hit[];
}

/** Ranks the pages of the store, or of a folder. It never creates a store. */
export async function searchPages(options: SearchOptions): Promise<SearchResult> {
  const search = await runSearch(options);
  const hits = await search.judge.withVerdicts(
    search.pages,
    ({ record }) => record,
    (page) => describe(page, search),
  );
  return { ...search.report, hits };
}

function describe(page: RankedPage, { reading, terms, linesOf }: Search): Omit<Hit, keyof Verdict> {
  const { title, kind, updated, status, sources } = page.record;
  const { id, slug, path } = reading.identify(page.name);
  const best = page.passages[0];
  const passage = best ? readPassage(best.passage, linesOf(page), terms) : null;
  return {
    id,
    type: "page",
    slug,
    title,
    kind,
    scope: "project",
    score: roundScore(page.score),
    updated,
    status,
    superseded_by: successorOf(page, reading),
    sources,
    touching: page.touching,
    path,
    passage,
    snippet: excerpt(passage?.text ?? "", terms),
  };
}
