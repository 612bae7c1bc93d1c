import {
  FACTS_FILE,
  type FactRules,
  type FactsPlan,
  flushesThatArchived,
  JOURNAL_FILE,
  localDate,
  planRetirement,
  type RetiredFact,
  type Retirement,
  shellWord,
} from "@lore/core/internal";
import { decodeForReading, encode } from "../files/encoding.ts";
import { Copies } from "../history/copies.ts";
import { sweepIntoHistory } from "../history/sweep.ts";
import { appendToJournal } from "../journal/append.ts";
import { removeLeftovers } from "../lock/leftovers.ts";
import { withoutSecrets } from "../secrets/line-secrets.ts";
import type { Context } from "../settings/context.ts";
import { readSettings } from "../settings/settings.ts";
import { type Store, settingsRootOf } from "../store/store.ts";
import { StoreFile } from "../store/store-file.ts";

export function factRules(store: Store, context: Context): FactRules {
  return { today: localDate(context.now()), maxFacts: readSettings(settingsRootOf(store), context).maxFacts };
}

/** Plans once with no lock, so that a refusal creates nothing, and again under it. `retired` comes back safe to show. */
export async function changeFacts<P extends FactsPlan>(
  store: Store,
  context: Context,
  retirement: Retirement,
  planOn: (file: string) => P,
): Promise<P> {
  const [file, copies] = [new StoreFile(store, FACTS_FILE), new Copies(store, FACTS_FILE, context)];
  planOn(file.read());
  const plan = await file.locked(context, async () => {
    const done = await file.update(async (text) => {
      const next = planOn(text);
      copies.notice(store);
      return { ...next, retired: await retire(next.retired, retirement, store, context) };
    });
    copies.save();
    return done;
  });
  sweepIntoHistory(store, context);
  removeLeftovers(store.dir);
  return plan;
}

/** Tells which flushes moved a fact to the journal. */
export function archiveOf(store: Store): (text: string) => string[] {
  let journal: string | undefined;
  return (text) => {
    journal ??= new StoreFile(store, JOURNAL_FILE).read();
    return flushesThatArchived(journal, text);
  };
}

export function reportExceededCap(
  count: number,
  { maxFacts }: FactRules,
  store: Store,
  context: Context,
): void {
  if (count <= maxFacts) return;
  context.notify({
    code: "cap_exceeded",
    message: `the cap of ${maxFacts} is exceeded: ${shellWord(new StoreFile(store, FACTS_FILE).path)} has ${count} facts, and the older ones are all pinned`,
    fix: 'lore forget TEXT, or raise "maxFacts" in the settings',
  });
}

async function retire(
  facts: RetiredFact[],
  how: Retirement,
  store: Store,
  context: Context,
): Promise<RetiredFact[]> {
  if (facts.length === 0) return [];
  const words = facts.flatMap(({ text, topic, markdown = "" }) => [text, topic, markdown]);
  const masked = await withoutSecrets(
    words.map((text) => decodeForReading(encode(text))),
    store,
    context,
  );
  const safe = facts.map((fact, at) => {
    const [text = "", topic = "", markdown] = masked.slice(at * 3, at * 3 + 3);
    return { ...fact, text, topic, markdown: markdown || undefined };
  });
  const date = localDate(context.now());
  await appendToJournal(store, context, (journal) => planRetirement(journal.read(), safe, how, date));
  return safe;
}
