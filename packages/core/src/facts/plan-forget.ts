import { LoreError } from "../errors.ts";
import { type Scope, scopedId } from "../scope.ts";
import { refuseConflict, removeFacts } from "./edit-facts.ts";
import { type Fact, factId, factKey, parseFacts } from "./facts.ts";
import type { FactsPlan } from "./plan-remember.ts";
import { asBulletText } from "./wording.ts";

const MOST_NAMED = 5;

export const FACT_ID = /^fact:[0-9a-f]{8}$/;

type ScopedFact = Fact & { scope: Scope };

/** An id or a whole text beats a part of one, and then the first scope wins. */
export function findFact(typed: string, files: readonly { scope: Scope; text: string }[]): ScopedFact {
  const keys = [factKey(typed), factKey(asBulletText(typed))].filter(Boolean);
  if (keys.length === 0)
    throw new LoreError("usage", "name the fact to forget", 'lore forget "some of its words"');
  const facts = files.flatMap(({ scope, text }) => parseFacts(text).map((fact) => ({ ...fact, scope })));
  const exact = facts.find(({ text }) => factId(text) === typed || keys.includes(factKey(text)));
  if (exact) return exact;
  const partial = facts.filter(({ text }) => keys.some((key) => factKey(text).includes(key)));
  const [first] = partial;
  if (!first) {
    const near = nearestFacts(keys[0] ?? "", facts);
    const hint = near.length > 0 ? `the nearest: ${describe(near)}` : "there are none";
    throw new LoreError("unknown_fact", `no fact matches "${typed}"; ${hint}`, "lore forget ID");
  }
  if (partial.every(({ scope, text }) => scope !== first.scope || factKey(text) === factKey(first.text)))
    return first;
  const message = `${partial.length} facts match "${typed}": ${describe(partial)}`;
  throw new LoreError("ambiguous_fact", message, "lore forget ID");
}

/** Every copy of the fact goes, since a merge can leave two. */
export function planForget(file: string, { text, scope }: ScopedFact): FactsPlan {
  refuseConflict(file);
  const copies = parseFacts(file).filter((fact) => factKey(fact.text) === factKey(text));
  if (copies.length > 0) return { after: removeFacts(file, copies), retired: [text] };
  const message = `${scopedId(scope, factId(text))} was removed just now`;
  throw new LoreError("unknown_fact", message, "lore note --type fact-archive");
}

function nearestFacts(key: string, facts: ScopedFact[]): ScopedFact[] {
  const words = key.split(" ");
  const scored = facts.map((fact) => {
    const known = factKey(fact.text);
    return { fact, shared: words.filter((word) => known.includes(word)).join("").length };
  });
  return scored.sort((a, b) => b.shared - a.shared).map(({ fact }) => fact);
}

function describe(facts: ScopedFact[]): string {
  const named = facts
    .slice(0, MOST_NAMED)
    .map(({ scope, text }) => `${scopedId(scope, factId(text))} "${text}"`);
  return named.join(", ") + (facts.length > MOST_NAMED ? ` and ${facts.length - MOST_NAMED} more` : "");
}
