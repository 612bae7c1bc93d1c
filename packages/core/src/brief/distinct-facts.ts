import { subjectOf } from "../facts/identity.ts";
import { isPinned } from "../facts/pins.ts";
import type { Scope } from "../scope.ts";
import { compareText } from "../text/compare.ts";
import type { BriefScope } from "./brief.ts";

export interface DistinctFact {
  fact: BriefScope["facts"][number];
  scope: Scope;
  pinned: boolean;
}

/** The first copy of each fact, in the order of the scopes and their files. A copy that is passed over hands on its pin. */
export function distinctFacts(scopes: readonly BriefScope[]): DistinctFact[] {
  const byKey = new Map<string, DistinctFact[]>();
  return scopes.flatMap(({ scope, facts }) =>
    facts
      .toSorted(
        (a, b) => compareText(a.file ?? "", b.file ?? "") || a.line - b.line || compareText(a.text, b.text),
      )
      .flatMap((fact) => {
        const next = { fact, scope, pinned: isPinned(fact) };
        const alike = byKey.get(fact.key) ?? [];
        const first = alike.find((each) => isCopy(each, next));
        if (first) first.pinned ||= next.pinned;
        else byKey.set(fact.key, [...alike, next]);
        return first ? [] : [next];
      }),
  );
}

/** Two files are not laid out alike, so across scopes only two topics that differ tell the same words apart. */
function isCopy(a: DistinctFact, b: DistinctFact): boolean {
  const subjects = [subjectOf(a.fact), subjectOf(b.fact)];
  return subjects[0] === subjects[1] || (a.scope !== b.scope && subjects.includes(""));
}
