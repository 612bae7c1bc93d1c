import {
  FACT_ARCHIVE,
  FACTS_FILE,
  type FactRules,
  type FactsPlan,
  JOURNAL_FILE,
  localDate,
  parseJournal,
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

type Retirement = "Archived" | "Forgotten";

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

/** Tells whether the cap has ever moved a fact to the journal. */
export function archiveOf(store: Store): (text: string) => boolean {
  let summaries: Set<string> | undefined;
  return (text) => {
    summaries ??= new Set(
      parseJournal(new StoreFile(store, JOURNAL_FILE).read()).entries.map((e) => e.summary),
    );
    return summaries.has(summaryOf("Archived", text));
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

/** A command that was killed may have journalled a fact and left its bullet, so no entry is written twice. */
async function retire(texts: string[], how: Retirement, store: Store, context: Context): Promise<string[]> {
  if (texts.length === 0) return [];
  const readable = texts.map((text) => decodeForReading(encode(text)));
  const safe = await withoutSecrets(readable, store, context);
  const date = localDate(context.now());
  await appendToJournal(store, context, (journal) => {
    const earlier = parseJournal(journal.read()).entries.filter(
      (entry) => how === "Archived" || entry.date === date,
    );
    const known = new Set(earlier.map(({ summary }) => summary));
    return [...new Set(safe.map((text) => summaryOf(how, text)))]
      .filter((summary) => !known.has(summary))
      .map((summary) => ({ date, type: FACT_ARCHIVE, summary }));
  });
  return safe;
}

function summaryOf(how: Retirement, text: string): string {
  return `${how} from ${FACTS_FILE}: ${text}`;
}
