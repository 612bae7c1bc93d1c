import { scorePages } from "./bm25.ts";
import type { MatchedWording, Setting } from "./match-wording.ts";
import { bestPages } from "./order.ts";
import { scorePassages } from "./passage-score.ts";
import { pagesWithRun, scoreProximity } from "./proximity.ts";

/** How many pages get the second, closer look. It only adds to a score, so the rest stay below them. */
const RERANK_DEPTH = 30;

export function scoreWording(
  wording: MatchedWording,
  setting: Setting,
  isAllowed?: (page: number) => boolean,
): Map<number, number> {
  const { corpus, recipe } = setting;
  const scores = scorePages(wording, setting);
  if (isAllowed) for (const page of scores.keys()) if (!isAllowed(page)) scores.delete(page);

  let highest = 0;
  for (const page of bestPages(scores, RERANK_DEPTH, corpus)) {
    const passage = scorePassages(page, wording.weights, setting).reduce((a, b) => Math.max(a, b), 0);
    const score =
      (scores.get(page) ?? 0) +
      recipe.passageWeight * passage +
      recipe.proximityWeight * scoreProximity(page, wording);
    scores.set(page, score);
    highest = Math.max(highest, score);
  }
  for (const run of wording.exact) {
    for (const page of pagesWithRun(run)) {
      const score = scores.get(page);
      if (score !== undefined) scores.set(page, score + highest);
    }
  }
  return scores;
}
