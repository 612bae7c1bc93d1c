import { join } from "node:path";
import { JOURNAL_FILE } from "@lore/core/internal";
import { ensureLines } from "../files/plain-file.ts";

const UNION_RULE = `${JOURNAL_FILE} merge=union`;

/** Has git keep the lines of both branches, where it would call two appends a conflict. */
export function mergeJournalByUnion(dir: string): void {
  ensureLines(join(dir, ".gitattributes"), [UNION_RULE]);
}
