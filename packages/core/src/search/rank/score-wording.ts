import { scorePages } from "./bm25.ts";
import type { MatchedWording, Setting } from "./match-wording.ts";
import { hasRun } from "./runs.ts";
import { shortlist } from "./shortlist.ts";

/** How many pages of each wording are scored in full, unless more hits than that are asked for. */
const SHORTLIST = 30;
/** How far down a page may stand and still be lifted for having the wording word for word. */
const VERBATIM_DEPTH = 100;

export interface Scope {
  limit: number;
  /** Pages to score whatever their rank. */
  also: readonly number[];
  isAllowed: ((page: number) => boolean) | undefined;
}

/** Scores the same pages for each wording, so that their lists can be fused. */
export function scoreWordings(
  wordings: MatchedWording[],
  { limit, also, isAllowed }: Scope,
  setting: Setting,
): Map<number, number>[] {
  const count = Math.max(SHORTLIST, limit);
  const candidates = new Set(also);
  for (const { weights, verbatim, exact } of wordings) {
    const best = shortlist(
      weights,
      verbatim.length > 0 ? Math.max(VERBATIM_DEPTH, count) : count,
      setting,
      isAllowed,
    );
    for (const page of best.filter((page, rank) => rank < count || hasRun(page, verbatim)))
      candidates.add(page);
    for (const { pages } of exact) {
      const hasIt = (page: number) => pages.has(page) && (isAllowed?.(page) ?? true);
      for (const page of pages.size > 0 ? shortlist(weights, count, setting, hasIt) : [])
        candidates.add(page);
    }
  }
  return wordings.map((wording) => scoreInFull(wording, [...candidates], setting));
}

function scoreInFull(wording: MatchedWording, candidates: number[], setting: Setting): Map<number, number> {
  const clauses = [...wording.weights.keys()];
  const hits = candidates.filter((page) => clauses.some((clause) => clause.frequencies[page]));
  const scores = scorePages(new Map([...wording.hints, ...wording.weights]), hits, setting);
  let highest = 0;
  for (const [page, score] of scores) {
    if (hasRun(page, wording.verbatim)) scores.set(page, score * (1 + setting.recipe.verbatimBonus));
    highest = Math.max(highest, scores.get(page) ?? 0);
  }
  for (const [page, score] of scores)
    scores.set(page, score + highest * wording.exact.filter(({ pages }) => pages.has(page)).length);
  return scores;
}
