import type { Nodes } from "mdast";
import { bodyStartOf } from "./frontmatter.ts";
import { parseMarkdown, rangeOf } from "./markdown.ts";

/** The target of a `[[target#section|label]]` link, with its offsets in the page. */
export interface Link {
  target: string;
  start: number;
  end: number;
}

/** Finds a page's links. Double brackets in code, such as a shell test, are not links. */
export function findLinks(text: string): Link[] {
  const links = writtenLinks(text);
  if (links.length === 0) return [];
  const bodyStart = bodyStartOf(text);
  const code = codeRanges(parseMarkdown(text.slice(bodyStart)));
  return links.filter(
    (link) => !code.some(({ start, end }) => bodyStart + start <= link.start && link.start < bodyStart + end),
  );
}

/** All that looks like a link, in code too. */
export function writtenLinks(text: string): Link[] {
  const bodyStart = bodyStartOf(text);
  const matches = text.slice(bodyStart).matchAll(/\[\[([^[\]|#\n]{1,200})(?:[|#][^[\]\n]{0,200})?\]\]/g);
  return Array.from(matches, ({ index, 1: written = "" }) => {
    const target = written.trim().replace(/\\$/, "").replace(/\.md$/, "");
    const start = bodyStart + index + 2 + written.indexOf(target);
    return { target, start, end: start + target.length };
  });
}

function codeRanges(node: Nodes): { start: number; end: number }[] {
  if (node.type === "code" || node.type === "inlineCode") return [rangeOf(node)];
  return "children" in node ? node.children.flatMap(codeRanges) : [];
}
