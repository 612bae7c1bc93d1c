import { type Clause, saturate } from "./clause.ts";
import type { Setting } from "./match-wording.ts";
import { bestPages } from "./order.ts";
import type { Recipe } from "./recipe.ts";

/** The pages that are worth scoring in full. Common words are in thousands, and a full score allocates for each. */
export function shortlist(
  weights: Map<Clause, number>,
  count: number,
  { corpus, recipe }: Setting,
  isAllowed?: (page: number) => boolean,
): number[] {
  const sums = new Float32Array(corpus.span);
  for (const [clause, weight] of weights) addScores(sums, clause.frequencies, weight * clause.rarity, recipe);
  return bestPages(highest(sums, count, isAllowed), count, corpus);
}

function addScores(sums: Float32Array, frequencies: Float32Array, worth: number, recipe: Recipe): void {
  for (let page = 0; page < frequencies.length; page++) {
    const frequency = frequencies[page] ?? 0;
    if (frequency > 0) sums[page] = (sums[page] ?? 0) + worth * saturate(frequency, recipe);
  }
}

/** At least the best `count` pages and all that tie with them, found without sorting the rest. */
function highest(
  sums: Float32Array,
  count: number,
  isAllowed?: (page: number) => boolean,
): Map<number, number> {
  let kept: number[] = [];
  let cutoff = Number.MIN_VALUE;
  let room = count * 2;
  for (let page = 0; page < sums.length; page++) {
    if ((sums[page] ?? 0) < cutoff || isAllowed?.(page) === false) continue;
    if (kept.push(page) < room) continue;
    cutoff =
      Float32Array.from(kept, (known) => sums[known] ?? 0)
        .sort()
        .at(-count) ?? cutoff;
    kept = kept.filter((known) => (sums[known] ?? 0) >= cutoff);
    room = kept.length * 2;
  }
  return new Map(kept.map((page) => [page, sums[page] ?? 0]));
}
