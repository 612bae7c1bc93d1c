import type { Root } from "mdast";
import remarkParse from "remark-parse";
import { unified } from "unified";

/** Editing needs blocks and code spans only, and these constructs are slow on long runs of `*` or `[`. */
const UNUSED_SYNTAX = [
  "attention",
  "labelStartLink",
  "labelStartImage",
  "labelEnd",
  "htmlText",
  "definition",
];

const parser = unified()
  .use(remarkParse)
  .data("micromarkExtensions", [{ disable: { null: UNUSED_SYNTAX } }]);

export function parseMarkdown(markdown: string): Root {
  return parser.parse(markdown);
}

export function rangeOf(node: { position?: Root["position"] }): { start: number; end: number } {
  return { start: node.position?.start.offset ?? 0, end: node.position?.end.offset ?? 0 };
}
