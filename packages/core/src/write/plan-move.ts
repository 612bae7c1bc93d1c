import { LoreError } from "../errors.ts";
import { setValue, yamlScalar } from "../page/frontmatter-edit.ts";
import { parsePage } from "../page/page.ts";
import { isArchived, slugOf } from "../page/rules.ts";
import type { Shelf } from "../page/shelf.ts";
import { shellWord } from "../text/shell.ts";
import { checkFormat, checkNewId } from "./gate.ts";
import { Draft, type Plan } from "./plan.ts";
import { mentioning, namesOf, repoint, reportFileLinks } from "./references.ts";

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
  const taken = shelf.filed(to).find((id) => id === to || (id !== from && !isArchived(id)));
  if (taken !== undefined) {
    throw new LoreError(
      "slug_taken",
      `there is already a page ${taken}`,
      `lore mv ${shellWord(from)} ANOTHER-SLUG`,
    );
  }
  const names = namesOf(shelf, from);
  const repointed = (id: string) => repoint(shelf.text(id) ?? "", names, to);

  // The new file comes first and the old one goes last, so an interruption leaves a copy, not a gap.
  const draft = new Draft(shelf);
  draft.set(to, withSlug(repointed(from), to));
  for (const other of mentioning(shelf, from)) draft.set(other, repointed(other));
  draft.set(from, undefined);
  reportFileLinks(draft, from);
  const plan = draft.toPlan();
  for (const { id, before = "" } of plan.edits) checkFormat(id, before);
  return {
    ...plan,
    from,
    to,
    updated: plan.edits.map(({ id }) => id).filter((id) => id !== from && id !== to),
  };
}

/** A page's text as it would be under another id. */
export function withSlug(text: string, id: string): string {
  return parsePage(text).slug === "" ? text : setValue(text, "slug", yamlScalar(slugOf(id)));
}
