import { LoreError } from "../errors.ts";
import { factKey, parseFacts } from "../facts/facts.ts";
import { type FactRules, type FactsPlan, planRemember } from "../facts/plan-remember.ts";
import { asBulletText } from "../facts/wording.ts";
import { retiredKeys } from "../journal/archive.ts";
import { type JournalEntry, parseJournal } from "../journal/journal.ts";
import { ALREADY_THERE, type Fates, type Item } from "./item.ts";

/** Plans the facts among the items. One that the journal has as archived or forgotten does not come back. */
export function planFactImport(
  items: readonly Item[],
  file: string,
  journal: string,
  rules: FactRules,
): FactsPlan & { count: number; fates: Fates } {
  const present = parseFacts(file).map(({ key }) => key);
  const known = new Set([...present, ...retiredKeys(journal)]);
  const plan: FactsPlan & { count: number } = { after: file, retired: [], count: present.length };
  const fates: Fates = new Map();
  for (const item of items) {
    if (item.type !== "fact") continue;
    const key = factKey(asBulletText(item.request.text));
    fates.set(item, known.has(key) ? ALREADY_THERE : { outcome: "imported" });
    if (known.has(key)) continue;
    try {
      const today = item.added ?? rules.today;
      const { after, retired, count } = planRemember(plan.after, item.request, { ...rules, today });
      Object.assign(plan, { after, count });
      plan.retired.push(...retired);
      known.add(key);
    } catch (error) {
      if (!(error instanceof LoreError)) throw error;
      fates.set(item, { outcome: "refused", reason: `${error.message}; ${error.fix}` });
    }
  }
  return { ...plan, fates };
}

/** Plans the journal entries among the items. Entries are counted, since a log may say one thing twice. */
export function planEntryImport(
  items: readonly Item[],
  journal: string,
  today: string,
): { entries: JournalEntry[]; fates: Fates } {
  const keyOf = ({ date, type, summary }: JournalEntry) => `${date}\n${type}\n${summary}`;
  const unmatched = new Map<string, number>();
  for (const entry of parseJournal(journal).entries) {
    for (const key of new Set([keyOf(entry), keyOf({ ...entry, date: "" })]))
      unmatched.set(key, (unmatched.get(key) ?? 0) + 1);
  }
  const entries: JournalEntry[] = [];
  const fates: Fates = new Map();
  for (const item of items) {
    if (item.type !== "entry") continue;
    const copies = unmatched.get(keyOf(item.entry)) ?? 0;
    fates.set(item, copies > 0 ? ALREADY_THERE : { outcome: "imported" });
    if (copies > 0) unmatched.set(keyOf(item.entry), copies - 1);
    else entries.push({ ...item.entry, date: item.entry.date || today });
  }
  return { entries, fates };
}
