import { type Fact, isPinned, type Scope, scopedId } from "@lore/core/internal";

export interface FactSummary {
  /** `fact:…`, or `global:fact:…`. */
  id: string;
  scope: Scope;
  text: string;
  topic: string;
  /** Whether it is under "Pinned", or is a rule by its wording or its heading. */
  pinned: boolean;
}

export function describeFact(fact: Fact, scope: Scope): FactSummary {
  const { text, topic } = fact;
  return { id: scopedId(scope, fact.id), scope, text, topic, pinned: isPinned(fact) };
}
