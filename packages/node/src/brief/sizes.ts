import { join } from "node:path";
import { type Brief, FACTS_FILE, JOURNAL_FILE, parseFacts, type Scope } from "@lore/core/internal";
import { entryAt } from "../files/paths.ts";
import { readSettings } from "../settings/settings.ts";
import { readWithinLimit } from "../store/file-limits.ts";
import type { Reading } from "../store/reading.ts";
import { type Store, settingsRootOf } from "../store/store.ts";

/** A scope's files, and its part of the brief, beside the caps. */
export interface ScopeSize {
  scope: Scope;
  files: { path: string; lines: number; bytes: number }[];
  facts: number;
  max_facts: number;
  /** Of its part of the brief. */
  lines: number;
  max_lines: number;
  bytes: number;
  max_bytes: number;
}

export function measureScope(store: Store, { usage }: Brief, { settings, context }: Reading): ScopeSize {
  const { dir, scope } = store;
  const [facts, journal] = [FACTS_FILE, JOURNAL_FILE].map((name) => {
    const path = join(dir, name);
    return { path, text: readWithinLimit(path) };
  });
  const used = usage.find((each) => each.scope === scope);
  return {
    scope,
    files: [facts, journal].flatMap((file) =>
      file?.text === undefined
        ? []
        : { path: file.path, lines: countLines(file.text), bytes: entryAt(file.path)?.size ?? 0 },
    ),
    facts: parseFacts(facts?.text ?? "").length,
    max_facts: readSettings(settingsRootOf(store), context).maxFacts,
    lines: used?.lines ?? 0,
    max_lines: settings.maxInjectLines,
    bytes: used?.bytes ?? 0,
    max_bytes: settings.maxInjectBytes,
  };
}

function countLines(text: string): number {
  return text === "" ? 0 : text.replace(/\n$/, "").split("\n").length;
}
