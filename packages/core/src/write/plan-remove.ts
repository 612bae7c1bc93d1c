import { findLinks } from "../page/links.ts";
import type { Shelf } from "../page/shelf.ts";
import { mapSuccessors } from "../page/successors.ts";
import { shellWord } from "../text/shell.ts";
import { Draft, type Plan } from "./plan.ts";
import { mentioning, namesOf, reportFileLinks } from "./references.ts";
import { changeSupersedes, stamp, unstamp } from "./supersession.ts";

export interface RemovePlan extends Plan {
  id: string;
  /** Ids of the pages whose supersession was mended. */
  updated: string[];
  /** Ids of the pages that still link to the removed one. */
  dangling: string[];
}

/** Removes a page and closes the gap in its chain: what it replaced passes to its own replacement. */
export function planRemove(shelf: Shelf, name: string): RemovePlan {
  const id = shelf.require(name, (near) => `lore rm ${near}`);
  const successors = mapSuccessors(shelf);
  const heir = successors.get(id)?.find((successor) => shelf.has(successor));
  const replaced = shelf.ids.filter((old) => old !== heir && successors.get(old)?.includes(id));
  const names = namesOf(shelf, id);
  const others = mentioning(shelf, id);

  const draft = new Draft(shelf);
  draft.set(id, undefined);
  for (const other of others.filter((page) =>
    shelf.page(page).supersedes.some((old) => names.includes(old)),
  )) {
    changeSupersedes(draft, other, (list) => [
      ...list.filter((old) => !names.includes(old)),
      ...(other === heir ? replaced : []),
    ]);
  }
  for (const old of replaced) {
    if (heir === undefined) unstamp(draft, old, id);
    else stamp(draft, old, heir);
  }
  reportFileLinks(draft, id);
  const dangling = others.filter((other) =>
    findLinks(shelf.text(other) ?? "").some((link) => names.includes(link.target)),
  );
  for (const from of dangling) {
    const message = `${from} links to [[${id}]], which now dangles`;
    draft.notify({ code: "dangling_link", message, fix: `lore edit ${shellWord(from)}` });
  }
  const plan = draft.toPlan();
  const updated = plan.edits.map((edit) => edit.id).filter((other) => other !== id);
  return { ...plan, id, updated, dangling };
}
