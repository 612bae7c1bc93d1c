import { ALIASES, type Field, keyForm } from "../page/aliases.ts";
import { findFrontmatter } from "../page/frontmatter.ts";
import { rawValue } from "../page/frontmatter-values.ts";
import { lineNumberAt } from "../text/lines.ts";

/** Finds the line of a field in a page's frontmatter, or of the item under it that has this text. */
export function lineFinderFor(text: string): (field: Field, item?: string) => number {
  const entries = new Map(findFrontmatter(text)?.entries.map((entry) => [keyForm(entry.key), entry]));
  return (field, item = "") => {
    const own = ALIASES[field].flatMap((key) => entries.get(keyForm(key)) ?? []);
    const entry = own.find((each) => rawValue(text, each).includes(item)) ?? own[0];
    return entry
      ? lineNumberAt(text, entry.valueStart + Math.max(0, rawValue(text, entry).indexOf(item)))
      : 1;
  };
}
