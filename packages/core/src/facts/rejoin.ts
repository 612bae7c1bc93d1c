import { LoreError } from "../errors.ts";
import { bulletOf, insertBullet } from "./edit-facts.ts";
import { PINNED_TOPIC, parseFacts } from "./facts.ts";
import { placedId, subjectOf } from "./identity.ts";

/** A comment that is not a date, or frontmatter: words that belong to no fact. */
const OTHER_WORDS = /<!--(?! \d{4}-\d\d-\d\d(?:\.\d+)? -->)|^\uFEFF?---/;

/** One file of a lost `MEMORY.md` and the one that was begun after it. */
export function rejoinFacts(older: string, newer: string): string {
  const whole = `${older}\n${newer.replace(/^\uFEFF/, "")}`;
  const facts = parseFacts(newer);
  const hasSubtopics = facts.some((fact) => subjectOf(fact).includes("\n"));
  if (hasSubtopics || OTHER_WORDS.test(newer)) return older === newer ? older : whole;
  const known = new Set(parseFacts(older).map(placedId));
  try {
    return facts
      .filter((fact) => !known.has(placedId(fact)))
      .reduce((file, fact) => {
        const topic = fact.topic === PINNED_TOPIC ? undefined : fact.topic;
        return insertBullet(file, bulletOf(newer, fact), { topic, pin: fact.isUnderPinned });
      }, older);
  } catch (error) {
    if (error instanceof LoreError) return whole;
    throw error;
  }
}
