import { insertBullet } from "../facts/edit-facts.ts";
import { parseFacts } from "../facts/facts.ts";
import { subjectOf } from "../facts/identity.ts";
import { ENDS_IN_COLON, LIST_END } from "../facts/lead-ins.ts";
import { namesRules } from "../facts/pins.ts";
import { findSpot, type Place } from "../facts/place.ts";
import { caseless } from "../text/compare.ts";
import { groupBy } from "../text/group-by.ts";

export interface NewFact {
  text: string;
  bullet: string;
  place: Place;
}

/** Each insertion parses the file, so a topic's facts go in at once, and so do new topics that lie side by side. */
export function insertFacts(file: string, facts: readonly NewFact[]): string {
  const present = parseFacts(file);
  const runs = new Map<string, { place: Place; parts: string[]; count: number }>();
  for (const [key, group] of groupBy(facts, ({ place }) => `${place.pin} ${caseless(place.topic ?? "")}`)) {
    const place = group[0]?.place ?? { topic: undefined, pin: false };
    const topic = place.topic ?? "";
    const newHeading = subjectOf({ headings: [topic] }) && findSpot(file, present, place).above.at(-1);
    const region = place.pin ? "pins" : namesRules(topic) ? "rules" : "topics";
    const name = newHeading ? region : key;
    const run = runs.get(name) ?? { place, parts: [], count: 0 };
    if (newHeading && run.count > 0) run.parts.push(newHeading);
    run.parts.push(listOf(group));
    run.count += group.length;
    runs.set(name, run);
  }
  return [...runs.values()].reduce(
    (text, { place, parts, count }) => insertBullet(text, parts.join("\n\n"), place, count),
    file,
  );
}

function listOf(facts: readonly NewFact[]): string {
  const leadsIn = (at: number) => ENDS_IN_COLON.test(facts[at]?.text ?? "");
  return facts.map(({ bullet }, at) => (leadsIn(at - 1) ? `\n${LIST_END}\n\n${bullet}` : bullet)).join("\n");
}
