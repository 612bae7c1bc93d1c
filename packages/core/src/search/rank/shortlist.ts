import { type Clause, saturate } from "./clause.ts";
import type { Setting } from "./match-wording.ts";
import { bestPages } from "./order.ts";

/** The pages that are worth scoring in full. Common words are in thousands, and a full score allocates for each. */
export function shortlist(
  weights: Map<Clause, number>,
  count: number,
  { corpus, recipe }: Setting,
  isAllowed?: (page: number) => boolean,
): number[] {
  const sums = new Float64Array(corpus.span);
  const matching: number[] = [];
  for (const [{ pages, frequencies, rarity }, weight] of weights) {
    for (let at = 0; at < pages.length; at++) {
      const page = pages[at] ?? 0;
      const before = sums[page] ?? 0;
      if (before === 0) matching.push(page);
      sums[page] = before + weight * rarity * saturate(frequencies[page] ?? 0, recipe);
    }
  }
  const allowed = isAllowed ? matching.filter(isAllowed) : matching;
  const cutoff =
    allowed.length > count
      ? (sums
          .map((sum, page) => (isAllowed?.(page) === false ? 0 : sum))
          .sort()
          .at(-count) ?? 0)
      : 0;
  const best = allowed.filter((page) => (sums[page] ?? 0) >= cutoff);
  return bestPages(new Map(best.map((page) => [page, sums[page] ?? 0])), count, corpus);
}
