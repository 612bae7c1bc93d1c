import { hashText } from "../freshness/fingerprint.ts";
import { findEntry, findFrontmatter } from "../page/frontmatter.ts";
import { removeKey, setValue, yamlScalar } from "../page/frontmatter-edit.ts";
import { readLine } from "../page/frontmatter-values.ts";
import { withLineEnding } from "../text/lines.ts";
import type { Original } from "./item.ts";

const ORIGIN_KEY = "imported_from";
const HASH_KEY = "import_hash";

/** It is kept in the page, so it follows a rename, and a kill cannot part the two. */
export interface Provenance {
  origin: string;
  /** Of the original, as it was when it was imported. */
  originalHash: string;
  /** Of the page, as the import left it. */
  pageHash: string;
}

export function withProvenance(page: string, original: Original): string {
  const text = setValue(page, ORIGIN_KEY, yamlScalar(original.origin));
  return setValue(text, HASH_KEY, yamlScalar(`${hashOriginal(original.text)}/${hashPage(text)}`));
}

/** Records where the original lies now. */
export function withOrigin(page: string, { origin }: Original): string {
  const isMoved = (readProvenance(page)?.origin ?? origin) !== origin;
  return isMoved ? asImportsOwn(page, setValue(page, ORIGIN_KEY, yamlScalar(origin))) : page;
}

/** What an import changes is no edit, so a page that followed its original still does. */
export function asImportsOwn(before: string, after: string): string {
  if (!isUnedited(before)) return after;
  return setValue(after, HASH_KEY, yamlScalar(`${readProvenance(before)?.originalHash}/${hashPage(after)}`));
}

export function isUnedited(page: string): boolean {
  return readProvenance(page)?.pageHash === hashPage(page);
}

export function readProvenance(text: string): Provenance | undefined {
  const frontmatter = text.includes(ORIGIN_KEY) ? findFrontmatter(text) : undefined;
  const [origin, hashes = ""] = [ORIGIN_KEY, HASH_KEY].map((key) => {
    const entry = findEntry(frontmatter, key);
    return entry && readLine(text, entry);
  });
  const [originalHash = "", pageHash = ""] = hashes.split("/");
  return origin ? { origin, originalHash, pageHash } : undefined;
}

/** Git may change line endings on a checkout. */
export function hashOriginal(text: string): string {
  return hashText(withLineEnding(text, "\n"));
}

/** A rename is no edit. */
function hashPage(text: string): string {
  return hashOriginal(removeKey(removeKey(text, HASH_KEY), "slug"));
}
