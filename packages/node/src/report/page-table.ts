import type { BriefResult } from "../use-cases/brief.ts";
import { columns } from "./columns.ts";

export function pageTable({ items = [], scopes = [], tokens, budget, omitted }: BriefResult): string[] {
  const rows = items.map(({ id, type, scope, origin, cost, form, minimum, reason }) => [
    id,
    type,
    scope,
    origin === id ? "page" : origin,
    String(cost),
    form ?? "left out",
    minimum,
    reason,
  ]);
  const unlisted = omitted - items.filter(({ form }) => form === null).length;
  return [
    `${tokens} of ${budget} tokens; ${omitted} item(s) left out`,
    ...(rows.length > 0
      ? ["", ...columns([["id", "type", "scope", "origin", "cost", "form", "minimum", "why"], ...rows])]
      : []),
    ...(unlisted > 0 ? [`and ${unlisted} older page(s), which only a search finds`] : []),
    ...scopes.flatMap((size) => [
      "",
      `${size.scope}: ${size.facts} of ${size.max_facts} facts; in the brief, ${size.lines} of ${size.max_lines} lines and ${size.bytes} of ${size.max_bytes} bytes`,
      ...size.files.map(({ path, lines, bytes }) => `  ${path}: ${lines} line(s), ${bytes} bytes`),
    ]),
  ];
}
