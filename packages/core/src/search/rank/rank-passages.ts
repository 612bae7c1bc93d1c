import type { PassageRecord } from "../index/format.ts";
import type { RankedPage } from "./rank.ts";

export interface RankedPassage {
  page: RankedPage;
  passage: PassageRecord;
  score: number;
}

/**
 * Each page's best passage keeps the page's place and score, so that all that ordered the pages holds for
 * passages too. Its other passages get a share of that score, and go before the first page that has less.
 */
export function rankPassages(pages: readonly RankedPage[], limit: number): RankedPassage[] {
  const ranked: RankedPassage[] = [];
  let waiting: RankedPassage[] = [];
  for (const page of pages) {
    const [best, ...others] = page.passages;
    if (!best) continue;
    const staysPut = page.touching.length > 0 || page.supersededBy !== null;
    const ahead = staysPut ? [] : waiting.filter(({ score }) => score > page.score);
    ranked.push(...ahead, { page, passage: best.passage, score: page.score });
    // Squared, or one long page that repeats a word would fill the list.
    const shares = others
      .slice(0, limit)
      .map(({ passage, score }) => ({ page, passage, score: page.score * (score / best.score) ** 2 }));
    waiting = [...waiting.slice(ahead.length), ...shares].sort((a, b) => b.score - a.score).slice(0, limit);
  }
  return [...ranked, ...waiting].slice(0, limit);
}
