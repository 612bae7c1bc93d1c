import { setList } from "../page/frontmatter-edit.ts";
import { parsePage } from "../page/page.ts";
import type { Shelf } from "../page/shelf.ts";
import { shellWord } from "../text/shell.ts";
import { checkFormat } from "./gate.ts";
import { Draft, type Plan } from "./plan.ts";
import { reconcileStamps } from "./supersession.ts";

/** Puts an earlier version of a page back, and makes the pages on both sides of its supersession agree. */
export function planRestore(shelf: Shelf, id: string, text: string): Plan {
  const draft = new Draft(shelf);
  draft.set(id, text);
  reconcileStamps(draft, id);

  const was = shelf.page(id).supersededBy;
  const { supersededBy: is, supersedes } = parsePage(text);
  if (was !== is) {
    changeSupersedes(draft, was, (list) => list.filter((name) => shelf.find(name) !== id));
    // A successor that took over this page's own predecessors hands them back.
    changeSupersedes(draft, is, (list) => [
      ...list.filter((name) => shelf.has(id) || !supersedes.includes(name)),
      id,
    ]);
  }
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

function changeSupersedes(draft: Draft, name: string | null, change: (list: string[]) => string[]): void {
  const id = name === null ? undefined : draft.shelf.find(name);
  const text = id === undefined ? undefined : draft.text(id);
  if (id === undefined || text === undefined) return;
  checkFormat(id, text);
  draft.set(id, setList(text, "supersedes", change(parsePage(text).supersedes)));
}
