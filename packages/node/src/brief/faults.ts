import { join } from "node:path";
import {
  FACTS_FILE,
  type Fault,
  findConflict,
  findUnclosed,
  JOURNAL_FILE,
  type Scope,
} from "@lore/core/internal";
import { readQueue } from "../facts/queue.ts";
import { entryAt } from "../files/paths.ts";
import { describeBadLines } from "../journal/bad-lines.ts";
import { limitOf, readWithinLimit, tooLarge } from "../store/file-limits.ts";
import { QUEUE_FILE, type Store } from "../store/store.ts";

/** What keeps a store's facts or entries from the agent right now. */
export function presentFaults(store: Store, badJournalLines: readonly number[]): Fault[] {
  const { dir, scope } = store;
  const { staged, badLines } = readQueue(store);
  const corrupt = (id: string, message: string): Fault[] => [{ type: "corrupt_file", message, id, scope }];
  const withBadLines = (file: string, lines: readonly number[], what: string) =>
    lines.length === 0 ? [] : corrupt(file, describeBadLines(join(dir, file), lines, what));
  const facts = readWithinLimit(join(dir, FACTS_FILE)) ?? "";
  const [conflict, unclosed] = [findConflict(facts), findUnclosed(facts)];
  return [
    ...[FACTS_FILE, JOURNAL_FILE].flatMap((file) =>
      entryAt(join(dir, file))?.isFile() === false
        ? corrupt(file, `${join(dir, file)} is not a regular file, so it is not read`)
        : [],
    ),
    ...[FACTS_FILE, JOURNAL_FILE, QUEUE_FILE].flatMap((file) => {
      const path = join(dir, file);
      return (entryAt(path)?.size ?? 0) > limitOf(path) ? corrupt(file, tooLarge(path).message) : [];
    }),
    ...(conflict === undefined
      ? []
      : corrupt(FACTS_FILE, `${join(dir, FACTS_FILE)} has git conflict markers at line ${conflict}`)),
    ...(unclosed === undefined
      ? []
      : corrupt(
          FACTS_FILE,
          `${join(dir, FACTS_FILE)} has an unclosed ${unclosed.what} at line ${unclosed.line}, which hides facts below it`,
        )),
    ...withBadLines(JOURNAL_FILE, badJournalLines, "a journal entry"),
    ...withBadLines(QUEUE_FILE, badLines, "a staged fact"),
    ...unflushed(staged.length, scope),
  ];
}

function unflushed(count: number, scope: Scope): Fault[] {
  const message = `${count} staged fact(s) in the ${scope} scope wait for lore flush`;
  return count === 0 ? [] : [{ type: "unflushed_write", message, id: QUEUE_FILE, scope }];
}
