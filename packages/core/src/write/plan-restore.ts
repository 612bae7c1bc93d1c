import { parsePage } from "../page/page.ts";
import type { Shelf } from "../page/shelf.ts";
import { shellWord } from "../text/shell.ts";
import { reportNewDanglingLinks } from "./dangling.ts";
import { Draft, type Plan } from "./plan.ts";
import { reconcileStamps } from "./supersession.ts";

/** Puts an earlier version of a page back, and makes the pages on both sides of its supersession agree. */
export function planRestore(shelf: Shelf, id: string, text: string): Plan {
  const draft = new Draft(shelf);
  draft.set(id, text);
  reconcileStamps(draft, id);

  reportNewDanglingLinks(draft, id);
  const { supersededBy: is, supersedes } = parsePage(text);
  for (const name of [...supersedes, ...(is === null ? [] : [is])]) {
    if (shelf.find(name) !== undefined) continue;
    const message = `the supersession in ${id} names "${name}", which is not a page now`;
    draft.notify({ code: "dangling_supersession", message, fix: `lore edit ${shellWord(id)}` });
  }
  const plan = draft.toPlan();
  return {
    ...plan,
    notices: plan.notices.filter((notice) => notice.code !== "rival_successor" || shelf.has(id)),
  };
}
