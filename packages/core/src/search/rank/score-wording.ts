import { scorePages } from "./bm25.ts";
import type { MatchedWording, Setting } from "./match-wording.ts";
import { hasRun, pagesWithRun } from "./runs.ts";
import { shortlist } from "./shortlist.ts";

/** How many pages of each wording are scored in full, unless more hits than that are asked for. */
const SHORTLIST = 30;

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
  const exact = wordings.map((wording) => wording.exact.map((run) => new Set(pagesWithRun(run))));
  const candidates = new Set(also);
  wordings.forEach(({ weights }, index) => {
    const filters = (exact[index] ?? []).map(
      (pages) => (page: number) => pages.has(page) && (isAllowed?.(page) ?? true),
    );
    for (const filter of [isAllowed, ...filters])
      for (const page of shortlist(weights, count, setting, filter)) candidates.add(page);
  });
  return wordings.map((wording, index) => scoreInFull(wording, [...candidates], exact[index] ?? [], setting));
}

function scoreInFull(
  wording: MatchedWording,
  candidates: number[],
  exact: Set<number>[],
  setting: Setting,
): Map<number, number> {
  const clauses = [...wording.weights.keys()];
  const hits = candidates.filter((page) => clauses.some((clause) => clause.frequencies[page]));
  const scores = scorePages(new Map([...wording.hints, ...wording.weights]), hits, setting);
  let highest = 0;
  for (const [page, score] of scores) {
    if (hasRun(page, wording.verbatim)) scores.set(page, score * (1 + setting.recipe.verbatimBonus));
    highest = Math.max(highest, scores.get(page) ?? 0);
  }
  for (const [page, score] of scores)
    scores.set(page, score + highest * exact.filter((pages) => pages.has(page)).length);
  return scores;
}
