import { ARCHIVE, isArchived } from "../page/rules.ts";
import type { Shelf } from "../page/shelf.ts";
import { mapSuccessors } from "../page/successors.ts";
import { shellWord } from "../text/shell.ts";
import { Draft, type Plan } from "./plan.ts";

export interface ArchivePlan extends Plan {
  from: string;
  to: string;
}

/** Moves a page into the archive as it is. Links to it still lead there, since its slug stays. */
export function planArchive(shelf: Shelf, from: string): ArchivePlan {
  if (isArchived(from)) return { edits: [], notices: [], from, to: from };
  let to = `${ARCHIVE}/${from}`;
  for (let copy = 2; shelf.has(to); copy++) to = `${ARCHIVE}/${from}-${copy}`;
  const draft = new Draft(shelf);
  draft.set(to, shelf.text(from));
  draft.set(from, undefined);
  for (const [old, successors] of mapSuccessors(shelf)) {
    if (isArchived(old) || successors[0] !== from || shelf.page(from).supersededBy !== null) continue;
    const message = `${old} is still marked as superseded by ${from}, which is now archived`;
    draft.notify({ code: "archived_successor", message, fix: `lore archive ${shellWord(old)}` });
  }
  return { ...draft.toPlan(), from, to };
}
