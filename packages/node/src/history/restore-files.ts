import { FACTS_FILE, rejoinFacts, rejoinJournal } from "@lore/core/internal";
import { decodeForEditing } from "../files/encoding.ts";
import type { Context } from "../settings/context.ts";
import type { Store } from "../store/store.ts";
import { StoreFile } from "../store/store-file.ts";
import { Copies } from "./copies.ts";

/** Brings back the facts or the journal, together with whatever has been written there since. */
export async function restoreFile(store: Store, name: string, context: Context): Promise<void> {
  const [file, copies] = [new StoreFile(store, name), new Copies(store, name, context)];
  const rejoin = name === FACTS_FILE ? rejoinFacts : rejoinJournal;
  await file.locked(context, async () => {
    const lost = copies.lost().map(decodeForEditing);
    await file.update((present) => ({
      after: [...lost, present].reduce((older, newer) => (older === "" ? newer : rejoin(older, newer))),
    }));
    copies.markRestored();
  });
}
