import { formatBytes, formatCount, LIMITS } from "../limits.ts";
import { findFrontmatter } from "./frontmatter.ts";

/** What a page has too much of to be read whole, and so to be rewritten. */
export function findExcess(text: string): string | undefined {
  // A character is at least a byte. The bytes themselves are counted where the file is written.
  if (text.length > LIMITS.pageBytes) return `over ${formatBytes(LIMITS.pageBytes)} of text`;
  const { close = 0, entries = [] } = findFrontmatter(text) ?? {};
  if (close > LIMITS.frontmatterChars)
    return `over ${formatCount(LIMITS.frontmatterChars)} characters of frontmatter`;
  return entries.length > LIMITS.frontmatterKeys
    ? `over ${LIMITS.frontmatterKeys} frontmatter keys`
    : undefined;
}
