import { join } from "node:path";
import { FACTS_FILE, JOURNAL_FILE } from "@lore/core/internal";
import { entryAt } from "../files/paths.ts";
import type { Collection } from "./scan.ts";

/** persistent-memory's names for the same formats. */
const FOREIGN_FACTS_FILE = "facts.md";
export const FOREIGN_JOURNAL_FILE = "memory-log.jsonl";

export function factFilesOf({ inPlace }: Collection): string[] {
  return inPlace ? [FACTS_FILE, FOREIGN_FACTS_FILE] : [FACTS_FILE];
}

export function journalFileOf({ dir, inPlace }: Collection): string {
  return inPlace && entryAt(join(dir, FOREIGN_JOURNAL_FILE)) ? FOREIGN_JOURNAL_FILE : JOURNAL_FILE;
}
