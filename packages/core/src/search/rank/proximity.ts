import type { MatchedWording, Step } from "./match-wording.ts";

/** Words further apart than this are not about each other. */
const WINDOW = 8;

/** Rewards each two neighbouring words of the query for standing close in the page, the rarer the more. */
export function scoreProximity(page: number, { sequence, weights }: MatchedWording): number {
  let score = 0;
  for (let at = 1; at < sequence.length; at++) {
    const [left, right] = [sequence[at - 1], sequence[at]];
    if (!left || !right || left.clause === right.clause) continue;
    const slack = leastSlack(
      left.clause.positionsIn(page),
      right.clause.positionsIn(page),
      right.offset - left.offset,
    );
    if (slack >= WINDOW) continue;
    const worth = ({ clause }: Step) => clause.rarity * (weights.get(clause) ?? 0);
    score += (worth(left) + worth(right)) / 2 / Math.sqrt(1 + slack);
  }
  return score;
}

/** The pages that have the steps at exactly their distances. */
export function pagesWithRun(run: readonly Step[]): number[] {
  const [rarest] = run.toSorted((a, b) => a.clause.pages.length - b.clause.pages.length);
  if (!rarest) return [];
  return rarest.clause.pages.filter((page) => {
    if (!run.every(({ clause }) => clause.counts[page])) return false;
    const steps = run.map(({ clause, offset }) => ({
      found: new Set(clause.positionsIn(page)),
      step: offset - rarest.offset,
    }));
    return rarest.clause
      .positionsIn(page)
      .some((at) => steps.every(({ found, step }) => found.has(at + step)));
  });
}

/** 0 where the right word follows the left one within `gap`; else how many words off the best pair is. */
function leastSlack(lefts: number[], rights: number[], gap: number): number {
  let least = Number.POSITIVE_INFINITY;
  for (let l = 0, r = 0; l < lefts.length && r < rights.length && least > 0; ) {
    const distance = (rights[r] ?? 0) - (lefts[l] ?? 0);
    least = Math.min(least, distance > 0 ? Math.max(0, distance - gap) : Math.max(1, -distance));
    if (distance > 0) l++;
    else r++;
  }
  return least;
}
