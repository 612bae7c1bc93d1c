import type { Passage } from "@lore/core";
import { rankPassages, readPassage, roundScore } from "@lore/core/internal";
import type { Verdict } from "../freshness/judge.ts";
import { runSearch, type SearchOptions, type SearchReport, successorOf } from "../search/run-search.ts";

export interface PassageHit extends Passage, Verdict {
  /** The page's id. */
  id: string;
  /** Below the folder for a search with `in`, and absolute otherwise. */
  path: string;
  score: number;
  superseded_by: string | null;
}

export interface PassageResult extends SearchReport {
  /** The first wording. */
  query: string;
  queries: string[];
  count: number;
  results: PassageHit[];
}

/** As `searchPages`, but the results are passages, and `limit` counts those. */
export async function searchPassages(options: SearchOptions): Promise<PassageResult> {
  const { report, pages, terms, wordings, limit, reading, linesOf, judge } = await runSearch(options);
  const results = await judge.withVerdicts(
    rankPassages(pages, limit),
    ({ page }) => page.record,
    ({ page, passage, score }) => {
      const { id, path } = reading.identify(page.name);
      return {
        id,
        path: reading.collection.inPlace ? page.name : path,
        ...readPassage(passage, linesOf(page), terms),
        score: roundScore(score),
        superseded_by: successorOf(page, reading),
      };
    },
  );
  return { ...report, query: wordings[0] ?? "", queries: wordings, count: results.length, results };
}
