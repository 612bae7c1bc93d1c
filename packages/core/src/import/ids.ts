import { ARCHIVE, slugOf } from "../page/rules.ts";
import { shortHash } from "../text/short-hash.ts";
import { isReservedName, kebab, LONGEST_SLUG } from "../write/gate.ts";
import { stemOf } from "./inferred.ts";
import type { Original } from "./item.ts";

/** Leaves room for a number that tells two apart. */
const LONGEST_ID = LONGEST_SLUG - 10;

/**
 * A free id for each file, in the folders that it had, so that most relative links stay good. It shares no
 * slug with `strangers`, the store's pages from elsewhere, since links to those would become ambiguous.
 */
export function chooseIds(
  files: readonly Original[],
  taken: readonly string[],
  strangers: readonly string[],
): Map<Original, string> {
  const ids = new Set(taken.map((id) => id.toLowerCase()));
  const slugs = new Set(strangers.map((id) => slugOf(id).toLowerCase()));
  const wishes = files.map((file) => ({ file, wish: idFor(stemOf(file.name)) }));
  const isRenamed = ({ file, wish }: { file: Original; wish: string }) => Number(wish !== stemOf(file.name));
  const chosen = new Map<Original, string>();
  for (const { file, wish } of wishes.sort((a, b) => isRenamed(a) - isRenamed(b))) {
    let id = wish;
    for (let copy = 2; ids.has(id) || slugs.has(slugOf(id)); copy++) id = `${wish}-${copy}`;
    ids.add(id);
    chosen.set(file, id);
  }
  return chosen;
}

function idFor(stem: string): string {
  const parts = stem.split("/").map(slugFor);
  const id = parts.join("/");
  if (id.length <= LONGEST_ID) return id;
  const slug = slugOf(id).slice(0, 80).replace(/-$/, "");
  return `${parts[0] === ARCHIVE ? `${ARCHIVE}/` : ""}${slug}-${shortHash(stem)}`;
}

/** A slug has only ASCII, so a hash stands for the letters of other scripts. */
function slugFor(name: string): string {
  const slug = kebab(name);
  const hasOtherScript = /[^\P{L}\p{Script=Latin}]/u.test(name);
  if (slug === "" || hasOtherScript) return `${slug || "note"}-${shortHash(name.normalize("NFC"))}`;
  return isReservedName(slug) ? `${slug}-notes` : slug;
}
