import { LoreError } from "../errors.ts";
import { caseless } from "../text/compare.ts";
import { nextStamp, oldestFirst } from "./age.ts";
import { bulletOf, insertBullet, refuseConflict, removeFacts } from "./edit-facts.ts";
import { FACTS_FILE, type Fact, factKey, PINNED_TOPIC, parseFacts } from "./facts.ts";
import { isPinned } from "./pins.ts";
import { asRetired, type RetiredFact } from "./retired.ts";
import { checkedFact, checkedTopic, type FactRequest } from "./wording.ts";

export const TITLE = "# Memory\n";

/** A change to `MEMORY.md`. */
export interface FactsPlan {
  after: string;
  /** The facts that leave the file, which the journal must have first. */
  retired: RetiredFact[];
}

export interface FactRules {
  today: string;
  maxFacts: number;
}

export interface RememberPlan extends FactsPlan {
  fact: Fact;
  /** Whether the file had the fact already, and it moved under "Pinned". */
  isMoved: boolean;
  /** How many facts the file then has. */
  count: number;
}

export function planRemember(file: string, request: FactRequest, rules: FactRules): RememberPlan {
  const text = checkedFact(request.text);
  const topic = checkedTopic(request.topic);
  const namesPins = caseless(topic ?? "") === caseless(PINNED_TOPIC);
  const place = { topic: namesPins ? undefined : topic, pin: namesPins || request.pin === true };
  refuseConflict(file);

  const key = factKey(text);
  const isIt = (fact: Fact) => fact.key === key;
  const facts = parseFacts(file);
  const findIn = (some: Fact[]) =>
    some.find((fact) => isIt(fact) && fact.isUnderPinned) ??
    some.find((fact) => isIt(fact) && caseless(fact.topic) === caseless(topic ?? "")) ??
    some.find(isIt);
  const known = findIn(facts);
  if (known && (known.isUnderPinned || !place.pin)) {
    throw new LoreError(
      "duplicate_fact",
      `${FACTS_FILE} has this fact already, at line ${known.line} under ${known.topic}`,
      `nothing, or to reword it, first lore forget ${known.id}`,
    );
  }
  const added = known
    ? insertBullet(removeFacts(file, [known]), bulletOf(file, known), place)
    : insertBullet(file || TITLE, `- ${text} ${nextStamp(facts, rules.today)}`, place);

  const all = parseFacts(added);
  const evicted = oldestFirst(all, rules.today)
    .filter((fact) => !isPinned(fact) && !isIt(fact))
    .slice(0, Math.max(0, all.length - rules.maxFacts));
  const after = removeFacts(added, evicted);
  const fact = findIn(parseFacts(after));
  if (!fact) {
    const message = `the fact would not read back from ${FACTS_FILE} as it was written`;
    throw new LoreError("unclosed_block", message, `close any open code fence or comment in ${FACTS_FILE}`);
  }
  const retired = evicted.map((each) => asRetired(added, each));
  return { after, retired, fact, isMoved: known !== undefined, count: all.length - evicted.length };
}
