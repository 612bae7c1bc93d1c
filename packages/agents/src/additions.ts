import { extname } from "node:path";
import type { Offer } from "./agent.ts";
import { type HookEvent, hookCommand } from "./hooks/dialect.ts";
import { markFor } from "./stamp.ts";

/** Something that lore puts into an agent's files. It is data, so that adding, finding and removing it agree. */
export type Addition = Entry | OwnFile;

/** A value in a JSON or TOML file: a `member` is the value at `at`, and an `item` is one in the list there. */
export interface Entry {
  kind: "member" | "item";
  path: string;
  at: string[];
  value: unknown;
  /** The file needs it whoever writes there, so it is no sign of lore. */
  isBoilerplate?: boolean;
}

/** A whole file that is lore's own. */
export interface OwnFile {
  kind: "file";
  path: string;
  text: string;
}

/** What an agent may run unasked. None of them changes an agent's settings, starts a program or deletes a page. */
export const EVERYDAY_COMMANDS = [
  "search",
  "show",
  "list",
  "brief",
  "write",
  "remember",
  "note",
  "flush",
  "check",
  "verify",
  "archive",
  "stats",
];

export const MCP_SERVER = { command: "lore", args: ["mcp"] };
export const HOOK_TIMEOUT_SECONDS = 10;

export function member(path: string, at: string[], value: unknown): Entry {
  return { kind: "member", path, at, value };
}

export function item(path: string, at: string[], value: unknown): Entry {
  return { kind: "item", path, at, value };
}

/** The text gains a comment, by which lore tells the file from a user's of the same name, and sees an edit. */
export function ownFile(path: string, text: string): OwnFile {
  if (extname(path) === ".md") return { kind: "file", path, text: `${text}\n<!-- ${markFor(text)} -->\n` };
  return { kind: "file", path, text: `${/\.[cm]?[jt]s$/.test(path) ? "//" : "#"} ${markFor(text)}\n${text}` };
}

export function manual(note: string): Offer {
  return { additions: [], note };
}

export function mcpServer(path: string, extras: object = {}): Entry {
  return member(path, ["mcpServers", "lore"], { ...extras, ...MCP_SERVER });
}

/** The agent's name for each event, with lore's name for it and a matcher. */
export type HookTable = Record<string, [event: HookEvent, matcher?: string]>;

/** Hook entries in the shape that Claude Code set. */
export function hookGroups(
  path: string,
  agent: string,
  table: HookTable,
  timeout = HOOK_TIMEOUT_SECONDS,
): Entry[] {
  return Object.entries(table).map(([name, [event, matcher]]) =>
    item(path, ["hooks", name], {
      ...(matcher && { matcher }),
      hooks: [{ type: "command", command: hookCommand(event, agent), timeout }],
    }),
  );
}
