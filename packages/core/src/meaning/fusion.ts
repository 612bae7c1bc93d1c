import type { Corpus } from "../search/index/corpus.ts";
import { bestPages } from "../search/rank/order.ts";
import type { Recipe } from "../search/rank/recipe.ts";
import type { Scored } from "../search/rank/score-query.ts";
import { highest } from "./vectors.ts";

/** A page with none of the words is a hit only from this nearness on. */
const LEAST_NEARNESS = 0.1;
/** Scores are shown to one decimal. */
const BEST_SCORE = 10;

/** One score for each page that has some of the words, or is near in meaning. */
export function fuseScores(
  { scores, wordings }: Scored,
  nearness: ReadonlyMap<number, number>,
  { wordsShare }: Recipe,
): Map<number, number> {
  const [bestScore, bestNearness] = [
    highest(scores.values()),
    Math.max(LEAST_NEARNESS, highest(nearness.values())),
  ];
  const exact = wordings.flatMap((wording) => wording.exact);
  const fused = new Map<number, number>();
  for (const [page, near] of nearness) {
    // Squared, since half of the best score comes far more cheaply than half of the best nearness.
    const byWords = ((scores.get(page) ?? 0) / (bestScore || 1)) ** 2;
    if (byWords === 0 && near < LEAST_NEARNESS) continue;
    // A quoted phrase or a name from code is meant word for word, here as in any search.
    const lift = exact.filter(({ pages }) => pages.has(page)).length / wordings.length;
    fused.set(
      page,
      BEST_SCORE * (wordsShare * byWords + ((1 - wordsShare) * Math.max(0, near)) / bestNearness + lift),
    );
  }
  return fused;
}

/** Lifts each page that the model cannot read to at least the place that its words gave it. */
export function keepPlaces(
  fused: Map<number, number>,
  byWords: readonly number[],
  isUnread: (page: number) => boolean,
  corpus: Corpus,
): Map<number, number> {
  const kept = new Map([...byWords.entries()].filter(([, page]) => isUnread(page)));
  if (kept.size === 0) return fused;
  const order = bestPages(fused, fused.size, corpus);
  const scores = order.map((page) => fused.get(page) ?? 0);
  const waiting = new Set(order);
  return new Map(
    scores.map((score, place) => {
      const due = kept.get(place);
      const [next = 0] = waiting;
      const page = due !== undefined && waiting.has(due) ? due : next;
      waiting.delete(page);
      return [page, score];
    }),
  );
}

export function fusePassages(
  byWords: readonly number[],
  nearness: readonly number[],
  { wordsShare }: Recipe,
): number[] {
  const shareIn = (values: readonly number[]) => {
    const best = highest(values) || 1;
    return values.map((value) => Math.max(0, value) / best);
  };
  const near = shareIn(nearness);
  return shareIn(byWords).map((share, at) => wordsShare * share + (1 - wordsShare) * (near[at] ?? 0));
}
