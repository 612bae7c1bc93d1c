import { redact } from "@lore/core/internal";
import { type ErrorCode, LoreError, type Notice } from "@lore/node";
import type { Report } from "../command.ts";
import type { Terminal } from "../terminal.ts";

const EXIT_REFUSED = 1;
const EXIT_USAGE = 2;
const USAGE_CODES: ErrorCode[] = [
  "usage",
  "unknown_command",
  "unknown_slug",
  "ambiguous_slug",
  "unknown_section",
  "unknown_ref",
  "unknown_trace",
  "ambiguous_trace",
  "unknown_fact",
  "ambiguous_fact",
  "no_editor",
];

// biome-ignore lint/suspicious/noControlCharactersInRegex: these are what it takes out
const CONTROLS = /[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]/g;

export function printReport(
  { json, lines = [], raw = "", notes = [] }: Report,
  asJson: boolean,
  { stdout, stderr }: Terminal,
): void {
  if (asJson) stdout.write(`${asJsonText(json)}\n`);
  else
    stdout.write(
      asText(lines) +
        (raw !== "" && stdout.isTerminal ? asText(raw.replace(/\r?\n$/, "").split(/\r?\n/)) : raw),
    );
  stderr.write(asText(notes.map(redact)));
}

export function printNotice({ stderr }: Terminal, { message, fix }: Notice): void {
  stderr.write(asText([`warning: ${message}`, ...(fix ? [`  fix: ${fix}`] : [])]));
}

/** Returns the exit code. Only a fault that lore did not expect gets a stack trace. */
export function printError(error: unknown, asJson: boolean, terminal: Terminal): number {
  const isSystemFault = error instanceof Error && "syscall" in error;
  const { code, message, fix } = error instanceof LoreError ? error : unexpected(error, isSystemFault);
  const isUsage = USAGE_CODES.includes(code);
  const label = isUsage || code === "internal" ? "ERROR" : "REJECTED";
  terminal.stderr.write(asText([`${label}: ${message} [${code}]`, `FIX: ${fix}`]));
  if (error instanceof Error && code === "internal" && !isSystemFault)
    terminal.stderr.write(redact(`${error.stack}\n`));
  try {
    if (asJson) printReport({ json: { error: { code, message, fix } } }, true, terminal);
  } catch {
    // The fault may be stdout itself, and stderr has said so.
  }
  return isUsage ? EXIT_USAGE : EXIT_REFUSED;
}

function unexpected(error: unknown, isSystemFault: boolean): LoreError {
  const fix = isSystemFault
    ? "check the disk and the permissions, then run the command again"
    : "this is a bug in lore: please report it with the trace below";
  return new LoreError("internal", error instanceof Error ? error.message : String(error), fix);
}

/** JSON's own escapes leave out the controls above ASCII, which some terminals obey. */
function asJsonText(json: unknown): string {
  return JSON.stringify(json, null, 2).replace(
    /[\x7f-\x9f]/g,
    (control) => `\\u00${control.charCodeAt(0).toString(16)}`,
  );
}

/** Titles, paths and queries are other people's text: they can neither start a line nor steer the terminal. */
function asText(lines: readonly string[]): string {
  return lines.map((line) => `${line.replace(CONTROLS, " ")}\n`).join("");
}
