import { basename } from "node:path";
import { formatBytes, JOURNAL_FILE, LIMITS, type Notice, shellWord } from "@lore/core/internal";
import { readForReading } from "../files/text-file.ts";

/** For a store's files that are not pages: the journal, and the facts with their queue. */
export function limitOf(path: string): number {
  return basename(path) === JOURNAL_FILE ? LIMITS.journalBytes : LIMITS.factsBytes;
}

export function readWithinLimit(path: string): string | undefined {
  return readForReading(path, limitOf(path));
}

export function tooLarge(path: string, verb = "is"): Required<Notice> {
  return {
    code: "unreadable",
    message: `${path} ${verb} over ${formatBytes(limitOf(path))}, which is more than lore reads`,
    fix: `shorten it, or move it aside: mv ${shellWord(path)} ${shellWord(`${path}.old`)}`,
  };
}
