import { LoreError } from "@lore/core";
import { planVerify, type Repointing } from "@lore/core/internal";
import { Inspection, type Judged } from "../check/inspection.ts";
import { logEvent } from "../log/log.ts";
import type { LoreOptions } from "../settings/context.ts";
import { openStore } from "../store/open.ts";
import { requirePage } from "../store/require-page.ts";
import { transact } from "../store/transaction.ts";

export interface VerifyOptions extends LoreOptions {
  slugs: readonly string[];
}

export interface VerifyResult {
  pages: Judged[];
  /** The sources that were repointed first, having moved. */
  fixed: Repointing[];
}

/** Records that these pages are true of the code as it is now. It verifies all of them, or none. */
export async function verifyPages(options: VerifyOptions): Promise<VerifyResult> {
  if (options.slugs.length === 0) {
    throw new LoreError(
      "usage",
      "name the pages that you have read against the code",
      "lore check, then lore verify SLUG…",
    );
  }
  const { store, context } = await openStore(options);
  const inspection = new Inspection(store, context);
  const { judge } = inspection;
  const ids = [
    ...new Set(options.slugs.map((slug) => requirePage(inspection.shelf, slug, "verify", store, context))),
  ];
  await inspection.verdictsWithMoves(ids);
  const codebase = await judge.codebase();
  const { moved, notices } = await transact(store, context, {
    archived: true,
    plan: (shelf) =>
      planVerify(
        shelf,
        ids.filter((id) => shelf.has(id)),
        codebase,
        judge.moves.placeOf,
        context.now(),
      ),
  });
  notices.forEach(context.notify);
  logEvent(store, context, "verify", { slugs: ids });
  return { pages: await new Inspection(store, context).verdicts(ids), fixed: moved };
}
