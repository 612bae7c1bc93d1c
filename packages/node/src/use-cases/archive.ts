import { planArchive, scopedId } from "@lore/core/internal";
import { logEvent } from "../log/log.ts";
import { openHolder } from "../store/holder.ts";
import type { ScopeOptions } from "../store/open.ts";
import { unlessIncluded } from "../store/require-page.ts";
import { pagePath } from "../store/store.ts";
import { transact } from "../store/transaction.ts";

export interface ArchiveOptions extends ScopeOptions {
  slug: string;
}

export interface ArchiveResult {
  from: string;
  to: string;
  path: string;
}

/** Retires a page: it keeps every word, and is searched only on request. */
export async function archivePage(options: ArchiveOptions): Promise<ArchiveResult> {
  const { store, context, name } = await openHolder(options.slug, options);
  const { from, to, notices } = await transact(store, context, {
    archived: true,
    plan: (shelf) =>
      planArchive(
        shelf,
        shelf.require(unlessIncluded(shelf, name, store, context), (near) => `lore archive ${near}`),
      ),
    applied: (plan, history) => history.move(plan.from, plan.to, (text) => text),
  });
  notices.forEach(context.notify);
  logEvent(store, context, "archive", { slug: from });
  return { from: scopedId(store.scope, from), to: scopedId(store.scope, to), path: pagePath(store, to) };
}
