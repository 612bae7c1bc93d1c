import { LoreError } from "@lore/core";
import { hashText, lineEndingOf, lineNumberAt, withLineEnding } from "@lore/core/internal";
import { addParagraph, removeParagraph, type Span, startOf } from "./paragraphs.ts";

/** `link` keeps another instruction file in sight, and `notes` is for a folder of notes. */
export type FenceName = "block" | "link" | "notes";

/** A managed part of a Markdown file, from the start of its first marker to the end of its last. */
export interface Fence extends Span {
  name: FenceName | "pagelore";
  body: string;
}

/** What the functions here need of a file. */
interface Text {
  path: string;
  text: string | undefined;
}

const OPENING =
  /^<!-- (?:lore: begin (block|link|notes)\b|(pagelore): managed by `lore init`|(project-memory): installed by install\.sh).*-->$/;
const CODE_FENCE = /^ {0,3}(`{3,}(?=[^`]*$)|~{3,})/;
const FRONTMATTER = /^\uFEFF?---\r?\n[\s\S]*?\n---(?=\r?\n|$)/;

/** Markers that are quoted in a code block do not count. */
export function findFences({ path, text = "" }: Text): Fence[] {
  const lines = [...text.matchAll(/[^\uFEFF\r\n][^\r\n]*/g)].map(({ 0: line, index }) => ({
    line: line.trimEnd(),
    start: index,
    end: index + line.length,
  }));
  const next = (from: number, test: (line: string) => boolean) =>
    lines.findIndex(({ line }, at) => at > from && test(line));
  const fences: Fence[] = [];
  let passed = -1;
  for (const [at, { line, start, end }] of lines.entries()) {
    if (at <= passed) continue;
    const code = CODE_FENCE.exec(line)?.[1];
    if (code) passed = next(at, (later) => later.trim().startsWith(code) && /^[`~]+$/.test(later.trim()));
    const [marker, name, current, legacy] = OPENING.exec(line) ?? [];
    if (!marker) continue;
    const closing = `<!-- ${current ?? legacy ?? "lore"}: end -->`;
    passed = next(at, (later) => later === closing || OPENING.test(later));
    const last = lines[passed];
    if (last?.line !== closing) {
      const message = `the marker at ${path}:${lineNumberAt(text, start)} has no end, so lore cannot tell which lines are yours`;
      throw new LoreError(
        "file_unusable",
        message,
        `add the line ${closing} where the block ends, or delete the block`,
      );
    }
    const body = withLineEnding(text.slice(end, last.start), "\n").trim();
    fences.push({ name: (name as FenceName | undefined) ?? "pagelore", body, start, end: last.end });
  }
  return fences;
}

/** The text with one such fence, in the place of an earlier one or of pagelore's, else at the end. It ends before `cap`. */
export function putFence(file: Text, name: FenceName, body: string, cap = Number.POSITIVE_INFINITY): string {
  const names: Fence["name"][] = name === "block" ? [name, "pagelore"] : [name];
  const fenced = formatFence(name, body.trim());
  const [first, ...others] = findFences(file).filter((fence) => names.includes(fence.name));
  const text = others.reduceRight(removeParagraph, file.text ?? "");
  const replacement = withLineEnding(fenced, lineEndingOf(text));
  const placed = first
    ? text.slice(0, first.start) + replacement + text.slice(first.end)
    : addParagraph(text, fenced);
  if (Buffer.byteLength(placed.slice(0, placed.lastIndexOf(replacement)) + replacement) <= cap) return placed;
  const rest = first ? removeParagraph(text, first) : text;
  return addParagraph(rest, fenced, FRONTMATTER.exec(rest)?.[0].length ?? startOf(rest));
}

export function removeFences(file: Text, names: readonly Fence["name"][]): string {
  return findFences(file)
    .filter(({ name }) => names.includes(name))
    .reduceRight(removeParagraph, file.text ?? "");
}

/** The stamp is of the text and not of lore's version, so that a release alone changes no committed file. */
function formatFence(name: FenceName, body: string): string {
  const stamp = hashText(body).slice(-8);
  return `<!-- lore: begin ${name} ${stamp} (lore init rewrites this part, and lore uninstall removes it) -->\n${body}\n<!-- lore: end -->`;
}
