import { planMove, withSlug } from "@lore/core/internal";
import { logEvent } from "../log/log.ts";
import { refuseSecretsInWrite } from "../secrets/refuse-secrets.ts";
import type { LoreOptions } from "../settings/context.ts";
import { openStore } from "../store/open.ts";
import { pagePath } from "../store/store.ts";
import { transact } from "../store/transaction.ts";

export interface MoveOptions extends LoreOptions {
  from: string;
  to: string;
}

export interface MoveResult {
  from: string;
  to: string;
  path: string;
  /** The other pages whose links or supersession now name the new slug. */
  updated: string[];
}

/** Renames a page, along with its history and every reference to it. */
export async function movePage(options: MoveOptions): Promise<MoveResult> {
  const { store, context } = await openStore(options);
  await refuseSecretsInWrite({ slug: options.to }, store.root, context);
  const { from, to, updated, notices } = await transact(store, context, {
    archived: true,
    plan: (shelf) => planMove(shelf, options.from, options.to),
    applied: (plan, history) => history.move(plan.from, plan.to, (text) => withSlug(text, plan.to)),
  });
  notices.forEach(context.notify);
  logEvent(store, context, "move", { slug: from, to });
  return { from, to, path: pagePath(store, to), updated };
}
