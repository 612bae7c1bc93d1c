import { planRemove } from "@lore/core/internal";
import { History } from "../history/history.ts";
import { logEvent } from "../log/log.ts";
import type { LoreOptions } from "../settings/context.ts";
import { openStore } from "../store/open.ts";
import { pagePath } from "../store/store.ts";
import { transact } from "../store/transaction.ts";

export interface RemoveOptions extends LoreOptions {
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
  const { store, context } = await openStore(options);
  const { id, updated, dangling, notices, edits } = await transact(store, context, {
    archived: true,
    plan: (shelf) => planRemove(shelf, options.slug),
  });
  notices.forEach(context.notify);
  logEvent(store, context, "remove", { slug: id });
  const undoable = new History(store.place, context).versions(id).at(-1) === edits[0]?.before;
  return { id, path: pagePath(store, id), updated, dangling, undoable };
}
