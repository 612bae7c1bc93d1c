import { pick, seededRandom } from "../random.ts";
import type { Question, SetPage } from "../sets/set.ts";

const PHRASES = 100;
const MOST_PAGES = 3;

/**
 * Two neighbouring words drawn from the pages; the relevant pages are those that have them side by side.
 * No set asks for phrases, so without these the ingredients for them could not be measured.
 */
export function drawPhrases(pages: readonly SetPage[]): Question[] {
  if (pages.length === 0) return [];
  const random = seededRandom(1);
  const texts = pages.map(
    ({ title, body }) => ` ${`${title} . . ${body}`.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, " ")} `,
  );
  const phrases = new Map<string, string[]>();
  for (let tries = 0; phrases.size < PHRASES && tries < PHRASES * 20; tries++) {
    const phrase = pick(pick(pages, random).body.match(/(?<= )[a-z]{4,} [a-z]{4,}(?= )/g) ?? [""], random);
    const relevant = pages
      .filter((_, index) => texts[index]?.includes(` ${phrase} `))
      .map(({ slug }) => slug);
    if (phrase !== "" && relevant.length <= MOST_PAGES) phrases.set(phrase, relevant);
  }
  return [...phrases].map(([q, relevant]) => ({ q, type: "phrase", relevant }));
}
