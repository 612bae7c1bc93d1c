import { coverageBy, evidenceFor } from "../search/rank/evidence.ts";
import type { MatchedWording, Setting } from "../search/rank/match-wording.ts";
import type { RankedPage } from "../search/rank/rank.ts";
import type { Signals } from "./confidence.ts";

/** How many of the next best pages a lead is measured against. */
const RIVALS = 5;
/** A store too small to have rivals must not make every hit look outstanding, so each missing one counts for this share. */
const USUAL_RIVAL = 0.6;

/** `nearness` is by page, and `candidates` are the pages that have some of the words. */
export function signalReader(
  wording: MatchedWording,
  nearness: ReadonlyMap<number, number> | undefined,
  candidates: readonly number[],
  setting: Setting,
): (page: number) => Signals {
  const evidenceOf = (page: number) => Math.log1p(evidenceFor(page, wording, setting));
  const bestByWords = bestFew(candidates.map(evidenceOf));
  const bestByMeaning = bestFew([...(nearness?.values() ?? [])]);
  return (page) => {
    const near = nearness?.get(page) ?? 0;
    return {
      coverage: coverageBy(page, wording, setting),
      wordsLead: leadOver(bestByWords, evidenceOf(page)),
      ...(nearness && { nearness: near, nearnessLead: leadOver(bestByMeaning, near) }),
    };
  };
}

/** A fact or a journal entry has no rivals among pages. */
export function signalsOfNote({ coverage, evidence }: RankedPage, nearness: number | undefined): Signals {
  const wordsLead = leadOver([], Math.log1p(evidence));
  return {
    coverage,
    wordsLead,
    ...(nearness !== undefined && { nearness, nearnessLead: leadOver([], nearness) }),
  };
}

function bestFew(values: readonly number[]): number[] {
  return [
    ...Float64Array.from(values)
      .sort()
      .slice(-RIVALS - 1),
  ].reverse();
}

function leadOver(best: readonly number[], own: number): number {
  const place = best.indexOf(own);
  const rivals = best.filter((_, at) => at !== place).slice(0, RIVALS);
  const missing = (RIVALS - rivals.length) * USUAL_RIVAL * own;
  return own - rivals.reduce((sum, rival) => sum + rival, missing) / RIVALS;
}
