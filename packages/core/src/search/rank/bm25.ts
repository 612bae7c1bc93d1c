import MiniSearch from "minisearch";
import type { MatchedWording, Setting } from "./match-wording.ts";

/**
 * Scores every page that has a word of the query, with a MiniSearch that holds only those words.
 * Loading the whole index would give the same scores a hundred times slower.
 */
export function scorePages(
  { weights, weak }: MatchedWording,
  { corpus, recipe }: Setting,
): Map<number, number> {
  const clauses = [...weights.keys()];
  const documentIds: Record<number, number> = {};
  const fieldLength: Record<number, number[]> = {};
  const index = clauses.map((clause, number): [string, Record<number, Record<number, number>>] => {
    const counts: Record<number, number> = {};
    for (const page of clause.pages) {
      counts[page] = clause.counts[page] ?? 0;
      documentIds[page] = page;
      fieldLength[page] ??= [corpus.words[page] ?? 0];
    }
    return [String(number), { 0: counts }];
  });
  // Head and body are one field, so that a word in both saturates once (BM25F).
  const engine = MiniSearch.loadJS(
    {
      index,
      documentIds,
      fieldLength,
      documentCount: corpus.count,
      nextId: corpus.span,
      fieldIds: { text: 0 },
      averageFieldLength: [corpus.averageWords],
      storedFields: {},
      dirtCount: 0,
      serializationVersion: 2,
    },
    { fields: ["text"], tokenize: (query) => query.split(" "), processTerm: (term) => term },
  );
  const boosts = [...weights.values()];
  const results = engine.search(index.map(([term]) => term).join(" "), {
    bm25: { k: recipe.k1, b: recipe.b, d: 0 },
    boostTerm: (term) => boosts[Number(term)] ?? 1,
  });

  const strong = clauses.filter((clause) => !weak.has(clause));
  const scores = new Map<number, number>();
  for (const { id, score, queryTerms } of results) {
    // MiniSearch multiplies by the number of matched words, which lets common ones outvote a rare one.
    if (weak.size === 0 || strong.some((clause) => clause.counts[id]))
      scores.set(id, score / queryTerms.length);
  }
  return scores;
}
