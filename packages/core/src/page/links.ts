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
  const bodyStart = bodyStartOf(text);
  const body = text.slice(bodyStart);
  const matches = [...body.matchAll(/\[\[([^[\]|#\n]{1,200})(?:[|#][^[\]\n]{0,200})?\]\]/g)];
  if (matches.length === 0) return [];
  const code = codeRanges(parseMarkdown(body));
  return matches
    .filter((match) => !code.some(({ start, end }) => start <= match.index && match.index < end))
    .map(({ index, 1: written = "" }) => {
      const target = written.trim().replace(/\\$/, "").replace(/\.md$/, "");
      const start = bodyStart + index + 2 + written.indexOf(target);
      return { target, start, end: start + target.length };
    });
}

function codeRanges(node: Nodes): { start: number; end: number }[] {
  if (node.type === "code" || node.type === "inlineCode") return [rangeOf(node)];
  return "children" in node ? node.children.flatMap(codeRanges) : [];
}
