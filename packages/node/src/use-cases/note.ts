import { JOURNAL_FILE, type JournalEntry, localDate, planNote, type Scope } from "@lore/core/internal";
import { sweepIntoHistory } from "../history/sweep.ts";
import { appendToJournal } from "../journal/append.ts";
import { logEvent, loggingRefusal } from "../log/log.ts";
import { refuseSecretsInLine } from "../secrets/line-secrets.ts";
import { openStore, type ScopeOptions } from "../store/open.ts";
import { StoreFile } from "../store/store-file.ts";

export interface NoteOptions extends ScopeOptions {
  text: string;
  /** `completion`, `decision`, `pitfall`, or the default, `log`. */
  type?: string | undefined;
}

export interface NoteResult extends JournalEntry {
  scope: Scope;
  path: string;
}

/** Appends one entry to the journal. The first one creates the store. */
export async function addNote(options: NoteOptions): Promise<NoteResult> {
  const { store, context } = await openStore(options);
  const entry = await loggingRefusal(store, context, JOURNAL_FILE, async () => {
    await refuseSecretsInLine({ text: options.text }, store, context);
    const note = planNote(options.text, options.type, localDate(context.now()));
    await appendToJournal(store, context, () => [note]);
    return note;
  });
  sweepIntoHistory(store, context);
  logEvent(store, context, "note", { type: entry.type, chars: entry.summary.length });
  return { ...entry, scope: store.scope, path: new StoreFile(store, JOURNAL_FILE).path };
}
