import { setList } from "../page/frontmatter-edit.ts";
import { parsePage } from "../page/page.ts";

/**
 * Turns a source as typed into the form that is stored, or throws a `LoreError` if it cannot be cited.
 * It is passed in because only the caller can see the disk.
 */
export interface SourceResolver {
  resolve(typed: string): string;
  /** The stored forms that a typed path may stand for, whether or not it exists. */
  spellings(typed: string): string[];
}

/** Checks the sources of a page that are not among `known`, and rewrites them in their stored form. */
export function replaceSources(text: string, known: readonly string[], resolver: SourceResolver): string {
  const sources = parsePage(text).sources.map((source) =>
    known.includes(source) ? source : resolver.resolve(source),
  );
  return setList(text, "sources", sources);
}
