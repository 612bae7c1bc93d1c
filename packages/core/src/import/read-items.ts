import { FACTS_FILE } from "../facts/facts.ts";
import { JOURNAL_FILE, parseJournal } from "../journal/journal.ts";
import { Fields } from "../page/fields.ts";
import { pageOf } from "../page/page.ts";
import { countChars, MIN_BODY_CHARS } from "../page/rules.ts";
import { trimBlankLines } from "../text/lines.ts";
import { readFactItems } from "./fact-items.ts";
import { kindOf, titleOf } from "./inferred.ts";
import type { EntryItem, Item, Original } from "./item.ts";
import { separateProse } from "./stray-prose.ts";

const ENTRY_TYPES: Record<string, string> = { decision: "decision", bug: "pitfall" };

export function isJournalName(name: string): boolean {
  return name === JOURNAL_FILE || name === "memory-log.jsonl";
}

export function readItems(file: Original): Item[] {
  if (isJournalName(file.name)) return readEntries(file);
  if (file.name === FACTS_FILE || file.name === "facts.md") return readFactItems(file);
  const { text, prose } = separateProse(file.text);
  const fields = new Fields(text);
  const words = `${file.text}\n${file.name}`;
  return countChars(prose + fields.body) < MIN_BODY_CHARS
    ? [{ type: "entry", file, words, entry: asEntry(file, fields, prose) }]
    : [{ type: "page", file, words }];
}

function readEntries(file: Original): Item[] {
  const lines = file.text.split("\n");
  const { entries, badLines } = parseJournal(file.text);
  const items = entries.map(({ line, ...read }): Item => {
    const source = lines[line - 1]?.trim() ?? "";
    const more = Object.entries(JSON.parse(source)).flatMap(([key, value]) => {
      const own = Object.entries(read).find(([name]) => name === key.trim().toLowerCase());
      if (!own) return [[key, value] as const];
      return own[1] === value || !value ? [] : [[`original_${own[0]}`, value] as const];
    });
    // JSON's escapes can hide a secret from the rules.
    const words = `${source}\n${source.replace(/\\[nrt]/g, " ").replaceAll("\\", "")}\n${read.summary}`;
    return { type: "entry", file, line, words, entry: { ...read, ...Object.fromEntries(more) } };
  });
  const reason = 'it is not a line of JSON with a "summary"';
  return [...items, ...badLines.map((line): Item => ({ type: "unreadable", file, line, words: "", reason }))];
}

function asEntry(file: Original, fields: Fields, prose: string): EntryItem["entry"] {
  const page = pageOf(fields);
  const title = titleOf(page, file);
  const body = trimBlankLines(page.body);
  const frontmatter = file.text.slice(0, file.text.length - page.body.length).trim();
  const heading = body.startsWith(`# ${title}`) ? [] : [title];
  const described = fields.items("description").filter((words) => words !== title);
  const status = page.status && !fields.label("status") ? [`Status: ${page.status}`] : [];
  const listed = (label: string, items: string[]) => items.length > 0 && `${label}: ${items.join(", ")}`;
  const lists = [!fields.label("tags") && listed("Tags", page.tags), listed("Files", page.sources)];
  return {
    date: page.created || page.updated,
    type: ENTRY_TYPES[kindOf(page)] ?? "log",
    summary: [...heading, body.replace(/^# /, ""), prose, ...described, ...status, ...lists]
      .filter(Boolean)
      .join("\n\n"),
    imported_from: file.origin,
    ...(frontmatter && { frontmatter }),
  };
}
