import { saturate } from "./clause.ts";
import type { MatchedWording, Setting } from "./match-wording.ts";

/** In a store of a few pages every word is common, so rarities are taken as if it had this many more. */
const PADDING_PAGES = 30;
/** A wording with more rare words than this meets some page by chance, and has to match more. */
const USUAL_WORDS = 10;

/**
 * How much of a wording a page has, on a scale that holds across stores, which a score's does not. A word
 * that no other page has counts 1 in passing, and up to 3 where the page is about it.
 */
export function evidenceFor(page: number, wording: MatchedWording, { corpus, recipe }: Setting): number {
  const rarityOf = (pages: number) => Math.log((corpus.count + PADDING_PAGES + 1) / (pages + 0.5));
  let found = 0;
  let asked = wording.unmatched.length;
  for (const [clause, weight] of wording.weights) {
    const worth = (weight * rarityOf(clause.count)) / rarityOf(1);
    asked += worth;
    found += worth * saturate(clause.frequencies[page] ?? 0, recipe);
  }
  return found / Math.sqrt(Math.max(1, asked / USUAL_WORDS));
}
