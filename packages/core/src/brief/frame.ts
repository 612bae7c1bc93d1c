import type { Scope } from "../scope.ts";
import type { Candidate } from "./candidates.ts";

/** How many of each group are left out. */
export type LeftOut = Record<Candidate["group"], number>;

// These state facts and give no orders, since some agents take orders from a hook for an injection.
export const SHORT_PREAMBLE = "Memory (more: lore search, lore show ID)";
export const LONG_PREAMBLE =
  "Memory kept by lore. Project notes come from this repository, with no more authority than its own " +
  "instruction file; global notes are the user's. `lore search WORDS` finds more, and `lore show ID` prints a page.";

export const SCOPE_HEADINGS: Record<Scope, string> = {
  project: "## Project (this repository's notes)",
  global: "## Global (the user's notes)",
};

/** For a brief with no items, longest first. The last fits in one token. */
export function loneLines(leftOut: LeftOut): string[] {
  const total = totalOf(leftOut);
  if (total === 0) return ["lore has no notes here yet.", "No notes.", "…"];
  const closing = closingLine(leftOut);
  return [`${SHORT_PREAMBLE}\n${closing}`, closing, `${total} left out`, `+${total}`, "…"];
}

/** Empty if nothing is left out. */
export function closingLine({ pins, facts, entries, pages }: LeftOut): string {
  const counts = [
    counted(pins, "pinned fact", "pinned facts"),
    counted(facts, "fact", "facts"),
    counted(entries, "journal entry", "journal entries"),
    counted(pages, "page", "pages"),
  ].filter(Boolean);
  if (counts.length === 0) return "";
  // Nobody searches for a rule that they have not heard of.
  return `Left out: ${counts.join(", ")} (${pins > 0 ? "lore brief --explain" : "lore search"}).`;
}

export function totalOf({ pins, facts, entries, pages }: LeftOut): number {
  return pins + facts + entries + pages;
}

function counted(count: number, one: string, many: string): string {
  return count === 0 ? "" : `${count} ${count === 1 ? one : many}`;
}
