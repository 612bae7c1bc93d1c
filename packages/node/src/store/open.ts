import { join } from "node:path";
import { foldersUpTo } from "../files/paths.ts";
import { History } from "../history/history.ts";
import { type Context, type LoreOptions, resolveContext } from "../settings/context.ts";
import { locateStore } from "./locate.ts";
import { STORE_FOLDER, type Store } from "./store.ts";

/** The start of a use case. It creates nothing, and says so if the store has been deleted. */
export async function openStore(options: LoreOptions): Promise<{ store: Store; context: Context }> {
  const context = resolveContext(options);
  const store = locateStore(context);
  // A `git clean` that spares ignored files leaves the folder, with only the log in it.
  if (!store.exists || store.mode === "unmarked") await reportDeletedStore(store, context);
  return { store, context };
}

async function reportDeletedStore(store: Store, context: Context): Promise<void> {
  const nearby = context.namedStore || store.exists ? [] : foldersUpTo(context.cwd, store.checkout?.root);
  for (const place of new Set([store.place, ...nearby.map((folder) => join(folder, STORE_FOLDER))])) {
    const before = new History(place, context).state();
    if (!before || (store.exists && before.mode === "unmarked")) continue;
    const { reportLostPages } = await import("../history/lost.ts");
    reportLostPages(
      place === store.place ? store : { place, dir: place },
      place === store.place && !context.namedStore,
      context,
    );
  }
}
