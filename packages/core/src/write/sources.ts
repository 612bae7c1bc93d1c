import { LoreError } from "../errors.ts";
import { parsePage } from "../page/page.ts";
import { setSources } from "../page/set-sources.ts";
import { nearest } from "../text/nearest.ts";
import { shellWord } from "../text/shell.ts";
import { writeCommand } from "./gate.ts";
import type { Submission } from "./request.ts";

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
  return setSources(text, sources);
}

/** A source that the page already cites need not exist: its file may be gone, and the page still true. */
export function applySources(
  id: string,
  text: string,
  { sources, quotedSources }: Submission,
  dropped: readonly string[],
  resolver: SourceResolver,
): string {
  const cited = parsePage(text).sources;
  const gone = dropped.map((typed) => {
    const source = [...resolver.spellings(typed), typed].find((spelling) => cited.includes(spelling));
    if (source !== undefined) return source;
    const message = `${id} does not cite "${typed}"; it cites ${cited.join(", ") || "nothing"}`;
    const fix = `${writeCommand(id)} --drop-source ${shellWord(nearest(typed, cited) ?? "PATH")}`;
    throw new LoreError("source_not_cited", message, fix);
  });
  const added = [...sources, ...quotedSources.filter((source) => !cited.includes(source))].map((typed) => {
    try {
      return resolver.resolve(typed);
    } catch (error) {
      if (cited.includes(typed)) return typed;
      throw error;
    }
  });
  const kept = [...cited, ...added.sort()].filter((source) => !gone.includes(source));
  return setSources(text, kept);
}
