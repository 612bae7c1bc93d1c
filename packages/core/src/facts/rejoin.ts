import { LoreError } from "../errors.ts";
import { bulletOf, insertBullet } from "./edit-facts.ts";
import { factKey, PINNED_TOPIC, parseFacts } from "./facts.ts";

/** A comment that is not a date, or frontmatter: words that belong to no fact. */
const OTHER_WORDS = /<!--(?! \d{4}-\d\d-\d\d(?:\.\d+)? -->)|^\uFEFF?---/;

/** One file of a lost `MEMORY.md` and the one that was begun after it. */
export function rejoinFacts(older: string, newer: string): string {
  const whole = `${older}\n${newer.replace(/^\uFEFF/, "")}`;
  if (OTHER_WORDS.test(newer)) return older === newer ? older : whole;
  const known = new Set(parseFacts(older).map(({ text }) => factKey(text)));
  try {
    return parseFacts(newer)
      .filter(({ text }) => !known.has(factKey(text)))
      .reduce((file, fact) => {
        const topic = fact.topic === PINNED_TOPIC ? undefined : fact.topic;
        return insertBullet(file, bulletOf(newer, fact), { topic, pin: fact.isUnderPinned });
      }, older);
  } catch (error) {
    if (error instanceof LoreError) return whole;
    throw error;
  }
}
