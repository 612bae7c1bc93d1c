import { join } from "node:path";
import { LoreError } from "@lore/core";
import { SCOPES, type Scope } from "@lore/core/internal";
import { foldersUpTo } from "../files/paths.ts";
import { History } from "../history/history.ts";
import { type Context, type LoreOptions, resolveContext } from "../settings/context.ts";
import { globalStore, locateStore, projectRoot } from "./locate.ts";
import { STORE_FOLDER, type Store } from "./store.ts";

export interface ScopeOptions extends LoreOptions {
  /** A change goes to the project's store unless this says otherwise. Reading covers both unless it names one. */
  scope?: Scope | undefined;
}

export interface OpenStore {
  store: Store;
  context: Context;
}

/** The start of a use case. It creates nothing, and says so if the store has been deleted. */
export async function openStore(options: ScopeOptions): Promise<OpenStore> {
  const context = resolveContext(options);
  const store = locateScope(options.scope, context);
  await reportDeletedStore(store, context);
  return { store, context };
}

/** The stores that a reading command covers, the project's first. They need not exist. */
export async function openScopes(
  options: ScopeOptions,
): Promise<{ stores: [Store, ...Store[]]; context: Context }> {
  const { store, context } = await openStore(options);
  const global = options.scope === undefined ? globalStore(store.root, context) : undefined;
  return { stores: global && global.dir !== store.dir ? [store, global] : [store], context };
}

export function locateScope(scope: Scope | undefined, context: Context): Store {
  if (scope !== undefined && !SCOPES.includes(scope))
    throw new LoreError("usage", `"${scope}" is not a scope`, "give --scope project, or --scope global");
  return scope === "global" ? globalStore(projectRoot(context.cwd), context) : locateStore(context);
}

export async function reportDeletedStore(store: Store, context: Context): Promise<void> {
  // A `git clean` that spares ignored files leaves the folder, with only the log in it.
  if (store.scope === "global" || (store.exists && store.mode !== "unmarked")) return;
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
