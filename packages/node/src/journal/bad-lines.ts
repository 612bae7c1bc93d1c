import { type Notice, nameSome } from "@lore/core/internal";

export function describeBadLines(path: string, lines: readonly number[], what: string): string {
  return `kept, but not ${what}: ${path}:${nameSome(lines)}`;
}

export function badJournalLines(path: string, lines: readonly number[]): Notice {
  return {
    code: "bad_line",
    message: describeBadLines(path, lines, "a journal entry"),
    fix: 'make each one line of JSON: {"date":"YYYY-MM-DD","type":"log","summary":"…"}',
  };
}
