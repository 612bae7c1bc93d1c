import { splitLines } from "../text/lines.ts";
import { keyForm } from "./aliases.ts";
import { type OutlineHeading, scanOutline } from "./outline.ts";

/** What a page says about itself in its text, as an ADR does. */
export interface BodyLabels {
  title: string;
  /** By `keyForm`: the `Date: …` lines above the first section, and the text under `## Status` or `## Date`. */
  labels: Map<string, string>;
  hasDecision: boolean;
}

const LABEL = /^(?:[-*+>|] +)?[*_]{0,2}([a-z][a-z _-]{2,16}?)[*_]{0,2} ?(?:::?[*_]{0,2}|\|) +(.*)$/i;
const LABEL_SECTION = /^(status|date):?$/i;
const MOST_LABEL_LINES = 30;
const LONGEST_LABEL_LINE = 400;

export function readBodyLabels(body: string): BodyLabels {
  const lines = splitLines(body);
  const { headings, fenced } = scanOutline(lines);
  const linesOf = (from: number, to = lines.length) =>
    lines
      .slice(from, Math.min(to, from + MOST_LABEL_LINES))
      .filter((line, at) => !fenced[from + at] && line.length <= LONGEST_LABEL_LINE)
      .map((line) => line.replace(/\s+/g, " ").trim());
  const title = titleAmong(headings, lines);
  const labels = new Map<string, string>();
  for (const line of linesOf(0, headings.find((heading) => heading !== title)?.line)) {
    const [, key, value = ""] = LABEL.exec(line) ?? [];
    if (key && !labels.has(keyForm(key))) labels.set(keyForm(key), value.replace(/ ?\|$/, ""));
  }
  headings.forEach((heading, at) => {
    const key = heading === title ? undefined : LABEL_SECTION.exec(heading.text)?.[1]?.toLowerCase();
    if (key && !labels.has(key))
      labels.set(
        key,
        linesOf(heading.lastLine + 1, headings[at + 1]?.line)
          .filter(Boolean)
          .join("\n"),
      );
  });
  const hasDecision = headings.some(({ text }) => /^decision(?: outcome)?$/i.test(text));
  return { title: title?.text ?? "", labels, hasDecision };
}

/** A lower heading is a title only if it opens the page and has no peer. */
function titleAmong(
  headings: readonly OutlineHeading[],
  lines: readonly string[],
): OutlineHeading | undefined {
  const [first, ...others] = headings;
  const standsAlone =
    first &&
    lines.slice(0, first.line).every((line) => line.trim() === "") &&
    others.every(({ depth }) => depth > first.depth);
  return headings.find(({ depth }) => depth === 1) ?? (standsAlone ? first : undefined);
}
