import { setList } from "../page/frontmatter-edit.ts";
import type { Shelf } from "../page/shelf.ts";
import { mapSuccessors } from "../page/successors.ts";
import { shellWord } from "../text/shell.ts";
import { checkFormat } from "./gate.ts";
import { Draft, type Plan } from "./plan.ts";
import { findReferences } from "./references.ts";
import { stamp, unstamp } from "./supersession.ts";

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
  const references = findReferences(shelf, id).filter((reference) => reference.from !== id);

  const draft = new Draft(shelf);
  draft.set(id, undefined);
  for (const { from, supersedes } of references.filter((reference) => reference.supersedes.length > 0)) {
    const text = draft.text(from) ?? "";
    checkFormat(from, text);
    const others = shelf.page(from).supersedes.filter((old) => !supersedes.includes(old));
    draft.set(from, setList(text, "supersedes", [...others, ...(from === heir ? replaced : [])]));
  }
  for (const old of replaced) {
    if (heir === undefined) unstamp(draft, old, id);
    else stamp(draft, old, heir);
  }
  const dangling = references.filter(({ links }) => links.length > 0).map(({ from }) => from);
  for (const from of dangling) {
    const message = `${from} links to [[${id}]], which now dangles`;
    draft.notify({ code: "dangling_link", message, fix: `lore edit ${shellWord(from)}` });
  }
  const plan = draft.toPlan();
  const updated = plan.edits.map((edit) => edit.id).filter((other) => other !== id);
  return { ...plan, id, updated, dangling };
}
