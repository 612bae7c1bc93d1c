import { compareText } from "../text/compare.ts";
import type { Fact } from "./facts.ts";
import { subjectOf } from "./identity.ts";

/** The comment that dates the next fact of this day. */
export function nextStamp(facts: readonly Fact[], today: string): string {
  const last = facts.reduce((most, { added }) => Math.max(most, added?.date === today ? added.turn : 0), 0);
  return `<!-- ${today}${last === 0 ? "" : `.${last + 1}`} -->`;
}

/**
 * An undated fact may have been typed a minute ago, so it is the youngest. But a file that is mostly undated, or
 * had no date before today, was begun by hand: there, what stands above the dated facts of its topic came first.
 */
export function oldestFirst<F extends Fact>(facts: readonly F[], today: string): F[] {
  const dated = facts.flatMap((fact) => (fact.added ? [{ fact, ...fact.added }] : []));
  const isBegunByHand = dated.length * 2 < facts.length || dated.every(({ date }) => date === today);
  const datedSubjects = new Set<string>();
  const [earlier, later]: [F[], F[]] = [[], []];
  for (const fact of facts) {
    if (fact.added) datedSubjects.add(subjectOf(fact));
    else (isBegunByHand && !datedSubjects.has(subjectOf(fact)) ? earlier : later).push(fact);
  }
  dated.sort((a, b) => compareText(a.date, b.date) || a.turn - b.turn);
  return [...earlier, ...dated.map(({ fact }) => fact), ...later];
}
