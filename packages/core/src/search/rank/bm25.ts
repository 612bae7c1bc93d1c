import MiniSearch from "minisearch";
import { type Clause, rarityOf } from "./clause.ts";
import type { Setting } from "./match-wording.ts";

/**
 * Scores pages with a MiniSearch that holds only the query's words. Loading the whole index would give
 * the same scores a hundred times slower.
 */
export function scorePages(
  weights: Map<Clause, number>,
  pages: readonly number[],
  { corpus, recipe }: Setting,
): Map<number, number> {
  const boosts: number[] = [];
  const index = [...weights].map(
    ([clause, weight], number): [string, Record<number, Record<number, number>>] => {
      const found = pages.filter((page) => clause.frequencies[page]);
      // MiniSearch takes a word's rarity from the pages that it holds, and the whole store's is wanted.
      boosts.push((weight * clause.rarity) / rarityOf(found.length, corpus));
      return [
        String(number),
        { 0: Object.fromEntries(found.map((page) => [page, clause.frequencies[page] ?? 0])) },
      ];
    },
  );
  const engine = MiniSearch.loadJS(
    {
      index,
      documentIds: Object.fromEntries(pages.map((page) => [page, page])),
      documentCount: corpus.count,
      nextId: corpus.span,
      // The fields are already one frequency with their lengths allowed for, so that a word saturates once.
      fieldIds: { text: 0 },
      fieldLength: Object.fromEntries(pages.map((page) => [page, [1]])),
      averageFieldLength: [1],
      storedFields: {},
      dirtCount: 0,
      serializationVersion: 2,
    },
    { fields: ["text"], tokenize: (query) => query.split(" "), processTerm: (term) => term },
  );
  const results = engine.search(index.map(([term]) => term).join(" "), {
    bm25: { k: recipe.k1, b: 0, d: 0 },
    boostTerm: (term) => boosts[Number(term)] ?? 1,
  });
  // MiniSearch multiplies by the number of matched words, which lets common ones outvote a rare one.
  return new Map(results.map(({ id, score, queryTerms }) => [id, score / queryTerms.length]));
}
