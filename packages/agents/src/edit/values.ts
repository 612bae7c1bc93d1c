import { isDeepStrictEqual } from "node:util";
import type { Entry } from "../additions.ts";

/** What was between the brackets of each empty object or list that lore filled, by its keys as JSON. */
export type Hollows = Record<string, string>;

/** A syntax of settings files. Each function throws a `SyntaxError` for a text that it cannot take. */
export interface Format {
  parse(text: string): unknown;
  add(text: string, entry: Entry, hollows: Hollows): string;
  /** Takes out the value at these keys, and what held nothing else. */
  remove(text: string, keys: readonly Key[], hollows: Hollows): string;
}

export type Key = string | number;

export function valueAt(data: unknown, keys: readonly Key[]): unknown {
  return keys.reduce<unknown>(
    (value, key) => (isContainer(value) && Object.hasOwn(value, key) ? value[key] : undefined),
    data,
  );
}

/** The keys that lead to lore's entry. It is known by its command, since a user may tune what stands beside that. */
export function locate(data: unknown, { kind, at, value }: Entry): Key[] | undefined {
  const found = valueAt(data, at);
  if (kind === "member") return isSame(found, value) ? at : undefined;
  const own = valueAt(value, ["hooks", 0]);
  for (const [index, candidate] of (Array.isArray(found) ? found : []).entries()) {
    if (isSame(candidate, value)) return [...at, index];
    const group = valueAt(candidate, ["hooks"]);
    const inner = own && Array.isArray(group) ? group.findIndex((hook) => isSame(hook, own)) : -1;
    if (inner >= 0) return valueAt(group, ["length"]) === 1 ? [...at, index] : [...at, index, "hooks", inner];
  }
  return undefined;
}

/** Whether the entry is there with nothing added to it or changed. */
export function isAsWritten(data: unknown, entry: Entry): boolean {
  const keys = locate(data, entry);
  if (!keys) return false;
  // The parsers' objects have no prototype, and the clone does.
  const found = structuredClone(valueAt(data, keys));
  return [entry.value, valueAt(entry.value, ["hooks", 0])].some((own) => isDeepStrictEqual(found, own));
}

function isSame(found: unknown, own: unknown): boolean {
  if (!isContainer(own)) return found === own;
  const keys = "command" in own ? ["command", "args"] : Object.keys(own);
  return keys.every((key) => JSON.stringify(valueAt(found, [key])) === JSON.stringify(own[key]));
}

function isContainer(value: unknown): value is Record<Key, unknown> {
  return typeof value === "object" && value !== null;
}
