import { join, sep } from "node:path";
import { isOwnPage, type Original } from "@lore/core/internal";
import { entryAt } from "../files/paths.ts";
import { USUAL_FOLDERS } from "../store/usual-folders.ts";

const MARKERS = { ".lorekeeper": "lorekeeper", ".obsidian": "obsidian", "page-table.jsonl": "pi-memory" };

/** The first that fits any file wins. */
const SIGNS: Record<string, (file: Original) => boolean> = {
  pagelore: ({ text }) => isOwnPage(text),
  "persistent-memory": ({ name }) => name === "memory-log.jsonl" || name === "facts.md",
  "claude-memory": ({ name }) => name === "MEMORY.md",
  "compound-engineering": ({ text }) => /^problem_type:/m.test(text),
  learnings: ({ text }) => /^track:/m.test(text),
  cline: ({ name }) => name === "activeContext.md",
  adr: ({ name, text }) => /^(?:adr[-_]?)?\d{3,4}-\D/i.test(name) && /^#+ Decision/im.test(text),
};

/** It is only a name for the report: one reader reads them all. */
export function detectFormat(dir: string, files: readonly Original[]): string {
  return formatOfFolder(dir) ?? Object.entries(SIGNS).find(([, fits]) => files.some(fits))?.[0] ?? "markdown";
}

/** What a folder's own place or marks say. With an answer, it is a store and no project. */
export function formatOfFolder(dir: string): string | undefined {
  const path = dir.split(sep).join("/");
  return (
    Object.entries(MARKERS).find(([name]) => entryAt(join(dir, name)))?.[1] ??
    (path.endsWith("/.pi/agent/memory") ? "pi-memory" : undefined) ??
    USUAL_FOLDERS.find((usual) => path.endsWith(`/${usual.path}`))?.format
  );
}
