import { formatEntry, JOURNAL_FILE, type JournalEntry } from "@lore/core/internal";
import { Copies } from "../history/copies.ts";
import type { Context } from "../settings/context.ts";
import { mergeJournalByUnion } from "../store/attributes.ts";
import type { Store } from "../store/store.ts";
import { StoreFile } from "../store/store-file.ts";

/** `choose` runs under the journal's lock. The entries are on the disk when this returns. */
export async function appendToJournal(
  store: Store,
  context: Context,
  choose: (journal: StoreFile) => JournalEntry[],
): Promise<void> {
  const [file, copies] = [new StoreFile(store, JOURNAL_FILE), new Copies(store, JOURNAL_FILE, context)];
  await file.locked(context, () => {
    const entries = choose(file);
    if (entries.length === 0) return;
    copies.notice(store);
    file.append(entries.map(formatEntry).join(""));
    copies.save();
    mergeJournalByUnion(store.dir);
  });
}
