import { LoreError } from "../errors.ts";
import { setList, setValue, yamlScalar } from "../page/frontmatter-edit.ts";
import { parsePage } from "../page/page.ts";
import { slugOf } from "../page/rules.ts";
import type { Shelf } from "../page/shelf.ts";
import { shellWord } from "../text/shell.ts";
import { applySplices } from "../text/splice.ts";
import { checkFormat, checkNewId } from "./gate.ts";
import { Draft, type Plan } from "./plan.ts";
import { findReferences, type Reference } from "./references.ts";

export interface MovePlan extends Plan {
  from: string;
  to: string;
  /** Ids of the other pages whose links or supersession now name the new slug. */
  updated: string[];
}

/** Renames a page and repoints everything that names it. */
export function planMove(shelf: Shelf, name: string, to: string): MovePlan {
  const from = shelf.require(name, (id) => `lore mv ${id} ${shellWord(to)}`);
  checkNewId(to, (better) => `lore mv ${shellWord(from)} ${better}`);
  const taken = shelf.filed(to).find((id) => id !== from || id === to);
  if (taken !== undefined) {
    throw new LoreError(
      "slug_taken",
      `there is already a page ${taken}`,
      `lore mv ${shellWord(from)} ANOTHER-SLUG`,
    );
  }
  const references = findReferences(shelf, from);
  const others = references.filter((reference) => reference.from !== from);
  const own = references.find((reference) => reference.from === from);
  checkFormat(from, shelf.text(from) ?? "");
  const text = own ? repoint(shelf, own, to) : (shelf.text(from) ?? "");

  // The new file comes first and the old one goes last, so an interruption leaves a copy, not a gap.
  const draft = new Draft(shelf);
  draft.set(to, withSlug(text, to));
  for (const reference of others) draft.set(reference.from, repoint(shelf, reference, to));
  draft.set(from, undefined);
  return { ...draft.toPlan(), from, to, updated: others.map((reference) => reference.from) };
}

/** A page's text as it would be under another id. */
export function withSlug(text: string, id: string): string {
  return parsePage(text).slug === "" ? text : setValue(text, "slug", yamlScalar(slugOf(id)));
}

function repoint(shelf: Shelf, { from, links, supersedes, isStamped }: Reference, to: string): string {
  const stored = shelf.text(from) ?? "";
  checkFormat(from, stored);
  const linked = applySplices(
    stored,
    links.map(({ start, end }) => ({ start, end, text: to })),
  );
  const listed = shelf.page(from).supersedes.map((name) => (supersedes.includes(name) ? to : name));
  const text = setList(linked, "supersedes", listed);
  return isStamped ? setValue(text, "superseded_by", yamlScalar(to)) : text;
}
