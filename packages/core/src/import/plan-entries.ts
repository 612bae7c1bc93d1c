import { type JournalEntry, parseJournal } from "../journal/journal.ts";
import { ALREADY_THERE, type Fates, type Item } from "./item.ts";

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
