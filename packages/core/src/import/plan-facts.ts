import { LoreError } from "../errors.ts";
import { nextStamp, oldestFirst } from "../facts/age.ts";
import { refuseConflict } from "../facts/edit-facts.ts";
import { type Fact, factKey, parseFacts } from "../facts/facts.ts";
import { isPinned } from "../facts/pins.ts";
import { type FactRules, type FactsPlan, TITLE } from "../facts/plan-remember.ts";
import { asRetired } from "../facts/retired.ts";
import { asBulletText, checkedTopic } from "../facts/wording.ts";
import { retiredKeys } from "../journal/archive.ts";
import { insertFacts, type NewFact } from "./insert-facts.ts";
import { ALREADY_THERE, type FactItem, type Fates, type Item } from "./item.ts";

type Arrival = NewFact & Fact & { item: FactItem };

/**
 * Plans the facts among the items. The store's own all stay, so the oldest of those that find no room go to
 * the journal. One that the journal has as archived or forgotten does not come back.
 */
export function planFactImport(
  items: readonly Item[],
  file: string,
  journal: string,
  { today, maxFacts }: FactRules,
): FactsPlan & { count: number; fates: Fates } {
  const present = parseFacts(file);
  const known = new Set([...present.map(({ key }) => key), ...retiredKeys(journal)]);
  const fates: Fates = new Map();
  const fresh = items.filter((item): item is FactItem => {
    if (item.type !== "fact") return false;
    const key = factKey(asBulletText(item.request.text));
    const isNew = !known.has(key);
    fates.set(item, isNew ? { outcome: "imported" } : ALREADY_THERE);
    known.add(key);
    return isNew;
  });
  const arrivals = asArrivals(fresh, present, today);
  const unpinned = oldestFirst(arrivals, today).filter((fact) => !isPinned(fact));
  const overflow = new Set(unpinned.slice(0, Math.max(0, present.length + arrivals.length - maxFacts)));
  const staying = arrivals.filter((fact) => !overflow.has(fact));
  try {
    refuseConflict(file);
    const after = staying.length === 0 ? file : insertFacts(file || TITLE, staying);
    for (const { item } of overflow) fates.set(item, { outcome: "imported", isPastCap: true });
    const retired = [...overflow].map((fact) => asRetired(fact.bullet, fact));
    return { after, retired, count: present.length + staying.length, fates };
  } catch (error) {
    if (!(error instanceof LoreError)) throw error;
    for (const item of fresh)
      fates.set(item, { outcome: "refused", reason: `${error.message}; ${error.fix}` });
    return { after: file, retired: [], count: present.length, fates };
  }
}

/** Each is read from its own bullet, so that the file is not parsed for every one. */
function asArrivals(items: readonly FactItem[], present: readonly Fact[], today: string): Arrival[] {
  const latest = new Map<string, Fact[]>();
  return items.flatMap((item) => {
    const date = item.added ?? today;
    const bullet = `- ${asBulletText(item.request.text)} ${nextStamp(latest.get(date) ?? present, date)}`;
    const place = { topic: checkedTopic(item.request.topic), pin: item.request.pin === true };
    const facts = parseFacts(bullet);
    latest.set(date, facts);
    const headings = place.topic ? [place.topic] : [];
    return facts.map((fact) => ({ ...fact, headings, isUnderPinned: place.pin, item, bullet, place }));
  });
}
