import type { Shelf } from "../page/shelf.ts";
import { mapSuccessors, missingStamp } from "../page/successors.ts";
import { Draft, type Plan } from "./plan.ts";
import { stamp } from "./supersession.ts";

export interface Stamping {
  id: string;
  /** The page that replaces it. */
  by: string;
}

/** Finishes the supersessions of these pages that only their successors record. */
export function planStamps(shelf: Shelf, ids: readonly string[]): Plan & { stamped: Stamping[] } {
  const successors = mapSuccessors(shelf);
  const draft = new Draft(shelf);
  const stamped = ids.flatMap((id) => {
    const by = missingStamp(id, shelf, successors);
    return by === undefined ? [] : { id, by };
  });
  for (const { id, by } of stamped) stamp(draft, id, by);
  return { ...draft.toPlan(), stamped };
}
