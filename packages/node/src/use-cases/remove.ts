import { planRemove, scopedId } from "@lore/core/internal";
import { History } from "../history/history.ts";
import { logEvent } from "../log/log.ts";
import { openHolder } from "../store/holder.ts";
import type { ScopeOptions } from "../store/open.ts";
import { unlessIncluded } from "../store/require-page.ts";
import { pagePath } from "../store/store.ts";
import { transact } from "../store/transaction.ts";

export interface RemoveOptions extends ScopeOptions {
  slug: string;
}

export interface RemoveResult {
  id: string;
  path: string;
  /** The pages whose supersession was mended. */
  updated: string[];
  /** The pages that still link to the removed one. */
  dangling: string[];
  /** Whether the history has the page, so that `undo` can bring it back. */
  undoable: boolean;
}

export async function removePage(options: RemoveOptions): Promise<RemoveResult> {
  const { store, context, name } = await openHolder(options.slug, options);
  const { id, updated, dangling, notices, edits } = await transact(store, context, {
    archived: true,
    plan: (shelf) => planRemove(shelf, unlessIncluded(shelf, name, store, context)),
  });
  notices.forEach(context.notify);
  logEvent(store, context, "remove", { slug: id });
  const undoable = new History(store.place, context).versions(id).at(-1) === edits[0]?.before;
  const scoped = (page: string) => scopedId(store.scope, page);
  return {
    id: scoped(id),
    path: pagePath(store, id),
    updated: updated.map(scoped),
    dangling: dangling.map(scoped),
    undoable,
  };
}
