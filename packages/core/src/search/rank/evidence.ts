import { type Clause, saturate } from "./clause.ts";
import type { MatchedWording, Setting } from "./match-wording.ts";

/** In a store of a few pages every word is common, so rarities are taken as if it had this many more. */
const PADDING_PAGES = 30;
/** A wording with more rare words than this meets some page by chance, and has to match more. */
const USUAL_WORDS = 10;

/**
 * How much of a wording a page has, on a scale that holds across stores, which a score's does not. A word
 * that no other page has counts 1 in passing, and up to 3 where the page is about it.
 */
export function evidenceFor(page: number, wording: MatchedWording, setting: Setting): number {
  const { asked, found } = weigh(wording, setting, (clause) =>
    saturate(clause.frequencies[page] ?? 0, setting.recipe),
  );
  return found / Math.sqrt(Math.max(1, asked / USUAL_WORDS));
}

/** The share of a wording that a page has at all, each word counting by its rarity. */
export function coverageBy(page: number, wording: MatchedWording, setting: Setting): number {
  const { asked, found } = weigh(wording, setting, (clause) => Number(Boolean(clause.frequencies[page])));
  return found / (asked || 1);
}

function weigh(
  { weights, unmatched }: MatchedWording,
  { corpus }: Setting,
  amountOf: (clause: Clause) => number,
) {
  const rarityOf = (pages: number) => Math.log((corpus.count + PADDING_PAGES + 1) / (pages + 0.5));
  let found = 0;
  let asked = unmatched.length;
  for (const [clause, weight] of weights) {
    const worth = (weight * rarityOf(clause.count)) / rarityOf(1);
    asked += worth;
    found += worth * amountOf(clause);
  }
  return { asked, found };
}
