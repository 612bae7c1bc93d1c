import { join } from "node:path";
import { shellWord } from "@lore/core/internal";
import { foldersUpTo } from "../files/paths.ts";
import { History } from "../history/history.ts";
import { type Context, type LoreOptions, resolveContext } from "../settings/context.ts";
import { locateStore } from "./locate.ts";
import { STORE_FOLDER, type Store } from "./store.ts";

/** The start of a use case. It creates nothing, and says so if the store has been deleted. */
export function openStore(options: LoreOptions): { store: Store; context: Context } {
  const context = resolveContext(options);
  const store = locateStore(context);
  if (!store.exists) reportDeletedStore(store, context);
  return { store, context };
}

function reportDeletedStore(store: Store, context: Context): void {
  const nearby = context.namedStore ? [] : foldersUpTo(context.cwd, store.checkout?.root);
  for (const place of new Set([store.place, ...nearby.map((folder) => join(folder, STORE_FOLDER))])) {
    const history = new History(place, context);
    // A tracked store comes and goes with the branch.
    const count = history.state()?.mode === "tracked" ? 0 : history.standingIds().length;
    if (count === 0) continue;
    const isDefault = place === store.place && !context.namedStore;
    context.notify({
      code: "store_deleted",
      message: `the store ${place} is gone (git clean deletes ignored files), but the history has ${count} page(s) of it`,
      fix: `lore undo --all${isDefault ? "" : ` --store ${shellWord(place)}`}`,
    });
    return;
  }
}
