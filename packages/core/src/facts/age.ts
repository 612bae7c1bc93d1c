import { caseless, compareText } from "../text/compare.ts";
import type { Fact } from "./facts.ts";

/** The comment that dates the next fact of this day. */
export function nextStamp(facts: readonly Fact[], today: string): string {
  const last = facts.reduce((most, { added }) => Math.max(most, added?.date === today ? added.turn : 0), 0);
  return `<!-- ${today}${last === 0 ? "" : `.${last + 1}`} -->`;
}

/** An undated fact is as old as the nearest dated one above it in its topic, or else as its neighbour in the file. */
export function oldestFirst(facts: readonly Fact[]): Fact[] {
  const lastOfTopic = new Map<string, Fact["added"]>();
  let neighbour = facts.find((fact) => fact.added)?.added;
  const aged = facts.map((fact) => {
    const topic = caseless(fact.topic);
    if (fact.added) lastOfTopic.set(topic, fact.added);
    neighbour = fact.added ?? neighbour;
    return { fact, date: "", turn: 0, ...(lastOfTopic.get(topic) ?? neighbour) };
  });
  return aged.sort((a, b) => compareText(a.date, b.date) || a.turn - b.turn).map(({ fact }) => fact);
}
