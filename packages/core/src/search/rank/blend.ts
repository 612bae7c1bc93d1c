import type { RankedPage } from "./rank.ts";

/** The share of a list that facts and journal entries may take from pages. */
const NOTE_SHARE = 0.25;
/** From this length on, a full list gives its last place to a note that matches as well as the page there. */
const ROOMY_LIST = 5;

export interface Blended {
  hit: RankedPage;
  isNote: boolean;
}

/**
 * One list of pages and notes. Notes are ranked apart, since thousands of one-liners would upset what a
 * word or a length counts for among pages. So scores do not compare, and a note passes only the pages
 * that have fewer of the query's words, and in a deep search a lower confidence.
 */
export function blend(pages: readonly RankedPage[], notes: readonly RankedPage[], limit: number): Blended[] {
  const waiting = [...notes];
  const list: Blended[] = [];
  let seats = Math.ceil(limit * NOTE_SHARE);
  const seat = (note: RankedPage, above: RankedPage | undefined) => {
    waiting.splice(waiting.indexOf(note), 1);
    const score = Math.min(
      Math.max(note.score, above?.score ?? 0),
      list.at(-1)?.hit.score ?? Number.POSITIVE_INFINITY,
    );
    list.push({ hit: { ...note, score }, isNote: true });
    seats--;
  };
  for (const page of pages) {
    const staysPut = page.touching.length > 0 || page.successor !== undefined;
    const isLastChance = limit >= ROOMY_LIST && list.length === limit - 1 && waiting.length === notes.length;
    const passes = ({ matched, confidence = 0 }: RankedPage) =>
      (matched > page.matched || (isLastChance && matched === page.matched)) &&
      confidence >= (page.confidence ?? 0);
    for (const note of staysPut ? [] : waiting.filter(passes).slice(0, seats)) seat(note, page);
    list.push({ hit: page, isNote: false });
  }
  for (const note of [...waiting]) seat(note, undefined);
  return list.slice(0, limit);
}
