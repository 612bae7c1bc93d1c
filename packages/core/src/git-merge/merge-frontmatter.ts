import { findFrontmatter } from "../page/frontmatter.ts";
import { lineAt } from "../text/lines.ts";
import type { Merged } from "../text/three-way.ts";
import { mergeEntry } from "./merge-entry.ts";
import { mergeParts, unusedKey } from "./merge-parts.ts";
import { clean, joinMerged, mapVersions, mergeText, undisputed, type Versions } from "./merge-text.ts";

interface Block {
  opening: string;
  /** Each entry by its key, and each comment or blank line by its text. */
  parts: Map<string, string>;
  closing: string;
}

/** Merges blocks, their `---` lines included, key by key. Nothing, where keys are no safe guide. */
export function mergeFrontmatter(texts: Versions<string>): Merged | undefined {
  const agreed = undisputed(texts);
  if (agreed !== undefined) return clean(agreed);
  const { base, ours, theirs } = mapVersions(texts, readBlock);
  if (!ours || !theirs || (!base && texts.base !== "")) return undefined;
  const blocks = { base: base ?? { ...ours, parts: new Map<string, string>() }, ours, theirs };
  const entries = mergeParts(
    mapVersions(blocks, (block) => block.parts),
    (versions, key) =>
      mergeEntry(
        key,
        mapVersions(versions, (lines) => lines ?? ""),
      ),
  );
  const rule = (edge: "opening" | "closing") => mergeText(mapVersions(blocks, (block) => block[edge]));
  return entries && joinMerged([rule("opening"), entries, rule("closing")]);
}

function readBlock(text: string): Block | undefined {
  const frontmatter = findFrontmatter(text);
  if (!frontmatter || !text.endsWith("\n")) return undefined;
  const first = lineAt(text, text.indexOf("---")).next;
  const parts = new Map<string, string>();
  for (let at = first; at < frontmatter.close; ) {
    const entry = frontmatter.entries.find(({ start }) => start === at);
    if (entry && parts.has(entry.key)) return undefined;
    const lines = text.slice(at, entry?.end ?? lineAt(text, at).next);
    parts.set(entry?.key ?? unusedKey(lines, parts), lines);
    at += lines.length;
  }
  return { opening: text.slice(0, first), parts, closing: text.slice(frontmatter.close) };
}
