import { lastAtOrBefore } from "../index/postings.ts";
import { type Clause, saturate } from "./clause.ts";
import type { Setting } from "./match-wording.ts";
import { type Run, startsOfRun } from "./runs.ts";

/** A passage of this many words is neither favoured nor held back for its length. */
const TYPICAL_WORDS = 100;

/** BM25 of each passage of a page, as if the passage were a page. One that has a run goes above those that do not. */
export function scorePassages(
  page: number,
  weights: Map<Clause, number>,
  runs: readonly Run[],
  { corpus, recipe }: Setting,
): number[] {
  const { passages, end } = corpus.record(page);
  const starts = passages.map((passage) => passage[3]);
  const scores = starts.map(() => 0);
  for (const [clause, weight] of weights) {
    const positions = clause.positionsIn(page);
    for (let at = 0; at < positions.length; ) {
      const passage = lastAtOrBefore(starts, positions[at] ?? 0);
      const limit = starts[passage + 1] ?? Number.POSITIVE_INFINITY;
      let count = 0;
      for (; (positions[at] ?? limit) < limit; at++) count++;
      if (passage < 0) continue;
      const words = Math.min(limit, end) - (starts[passage] ?? 0);
      const frequency = count / (0.5 + (0.5 * words) / TYPICAL_WORDS);
      scores[passage] = (scores[passage] ?? 0) + weight * clause.rarity * saturate(frequency, recipe);
    }
  }
  for (const run of runs) {
    const highest = scores.reduce((a, b) => Math.max(a, b), 0);
    for (const passage of new Set(startsOfRun(page, run).map((start) => lastAtOrBefore(starts, start)))) {
      if (passage >= 0) scores[passage] = (scores[passage] ?? 0) + highest;
    }
  }
  return scores;
}
