import { basename } from "node:path";
import { formatBytes, LIMITS, type Notice, shellWord } from "@lore/core/internal";
import { readForReading } from "../files/text-file.ts";

/** For the files that are not pages: a journal, or else facts and their hidden queue. */
export function limitOf(path: string): number {
  return /^[^.].*\.jsonl$/.test(basename(path)) ? LIMITS.journalBytes : LIMITS.factsBytes;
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
