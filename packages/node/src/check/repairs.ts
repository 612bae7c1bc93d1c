import {
  isRewritable,
  missingStamp,
  planRepoint,
  planStamps,
  type Repointing,
  type Stamping,
  scopedId,
} from "@lore/core/internal";
import { logEvent } from "../log/log.ts";
import { transact } from "../store/transaction.ts";
import type { Inspection, Judged } from "./inspection.ts";

// A page that cannot be rewritten is passed over, and its problem stays in the list.

export async function followMoves(
  verdicts: Judged[],
  { store, context, judge, shelf }: Inspection,
): Promise<Repointing[]> {
  const ids = verdicts
    .filter(({ citations }) => citations.some(({ movedTo }) => movedTo !== undefined))
    .map(({ id }) => id)
    .filter((id) => isRewritable(shelf.text(id) ?? ""));
  if (ids.length === 0) return [];
  const codebase = await judge.codebase();
  const { moved } = await transact(store, context, {
    archived: true,
    plan: (now) => planRepoint(now, ids, codebase, judge.moves.placeOf),
  });
  logEvent(store, context, "repoint", { slugs: ids });
  return moved;
}

export async function finishSupersessions(
  checked: readonly string[],
  { store, context, shelf, successors }: Inspection,
): Promise<Stamping[]> {
  const ids = checked.filter(
    (id) => missingStamp(id, shelf, successors) !== undefined && isRewritable(shelf.text(id) ?? ""),
  );
  if (ids.length === 0) return [];
  const { stamped } = await transact(store, context, { archived: true, plan: (now) => planStamps(now, ids) });
  return stamped.map(({ id, by }) => ({ id: scopedId(store.scope, id), by: scopedId(store.scope, by) }));
}
