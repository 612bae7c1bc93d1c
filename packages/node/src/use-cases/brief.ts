import { LoreError } from "@lore/core";
import {
  type Brief,
  type BriefItem,
  type BriefLimits,
  type BriefScope,
  composeBrief,
  type Fault,
  SCOPES,
} from "@lore/core/internal";
import { presentFaults } from "../brief/faults.ts";
import { notesOf } from "../brief/notes.ts";
import { findPointers } from "../brief/pointers.ts";
import { measureScope, type ScopeSize } from "../brief/sizes.ts";
import { withIndex } from "../cache/with-index.ts";
import { changedFiles } from "../git/changed-files.ts";
import { logTrace } from "../log/log.ts";
import type { ScopeOptions } from "../store/open.ts";
import { openForReading, type Reading } from "../store/reading.ts";

export interface BriefOptions extends ScopeOptions {
  /** In tokens. The default is the setting `maxMemoryTokens`. */
  budget?: number | undefined;
  /** Also return how each item was chosen, and the sizes of each scope. */
  explain?: boolean | undefined;
}

export interface BriefResult {
  /** Empty where lore is turned off. */
  text: string;
  tokens: number;
  /** How many facts, recent entries and current pages are not in the text. */
  omitted: number;
  faults: Fault[];
  budget: number;
  enabled: boolean;
  /** With `explain`. */
  items?: BriefItem[];
  scopes?: ScopeSize[];
}

/** What an agent should load first, within a budget. It never creates a store. */
export async function readBrief(options: BriefOptions = {}): Promise<BriefResult> {
  return briefOf(await openForReading({ ...options, in: undefined, archived: false }), options);
}

export async function briefOf(reading: Reading, options: BriefOptions): Promise<BriefResult> {
  const { enabled, maxMemoryTokens, maxInjectLines: lines, maxInjectBytes: bytes } = reading.settings;
  const budget = options.budget ?? maxMemoryTokens;
  if (!Number.isInteger(budget) || budget < 1)
    throw new LoreError(
      "usage",
      "the budget must be a whole number of tokens, 1 or more",
      "lore brief --budget 2000",
    );
  if (!enabled) return { text: "", tokens: 0, omitted: 0, faults: [], budget, enabled };

  const limits: BriefLimits = { tokens: budget, lines, bytes };
  const { scopes, faults: present } = await gather(reading, budget);
  const composed = composeBrief({ scopes, limits });
  const brief = { ...composed, faults: [...composed.faults, ...present] };
  trace(brief, budget, reading);
  const { text, tokens, omitted, faults, items } = brief;
  const result = { text, tokens, omitted, faults, budget, enabled };
  if (!options.explain) return result;
  return { ...result, items, scopes: storesOf(reading).map((store) => measureScope(store, brief, reading)) };
}

function storesOf({ places }: Reading) {
  return places.flatMap(({ store }) => store ?? []);
}

function gather(reading: Reading, budget: number): Promise<{ scopes: BriefScope[]; faults: Fault[] }> {
  const { places, context, store } = reading;
  // Git looks over the working tree while the store is read.
  const changed = store && places.length > 0 ? changedFiles(store, context) : [];
  return withIndex(context, true, async (indexes) => {
    const { corpus } = await indexes.ofPages(places);
    const notes = await indexes.ofNotes(places);
    const written = SCOPES.map((scope) => ({ scope, ...notesOf(scope, notes.corpus, reading) }));
    const pointers = await findPointers(corpus, await changed, budget, reading);
    return {
      scopes: written.map((each) => ({ ...each, ...pointers[each.scope] })),
      faults: places.flatMap((place, origin) => presentFaults(place, notes.badLines[origin] ?? [])),
    };
  });
}

/** Each store's log gets only its own scope's part, since the project's lies in the repository. */
function trace({ tokens, omitted, items, faults }: Brief, budget: number, reading: Reading): void {
  let traceId: string | undefined;
  for (const [at, store] of storesOf(reading).entries()) {
    const own = faults.filter(({ scope }) => scope === store.scope);
    if (at > 0 && own.length === 0) continue;
    const shown = items.filter(({ form }) => form !== null);
    const details = {
      budget,
      tokens,
      shown: shown.length,
      omitted,
      items: shown.filter(({ scope }) => scope === store.scope).map(({ id, form }) => `${id} ${form}`),
      faults: own,
    };
    traceId = logTrace(store, reading.context, "brief", details, traceId);
  }
}
