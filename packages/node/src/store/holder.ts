import { LoreError } from "@lore/core";
import { type Scope, splitScope } from "@lore/core/internal";
import { decodeForReading } from "../files/encoding.ts";
import { History } from "../history/history.ts";
import { type Context, resolveContext } from "../settings/context.ts";
import { globalStore } from "./locate.ts";
import { locateScope, type OpenStore, openStore, reportDeletedStore, type ScopeOptions } from "./open.ts";
import { openShelf } from "./shelf.ts";
import type { Store } from "./store.ts";

/** The scope that the options or a `global:` prefix ask for, and the name without that prefix. */
export function scopeAsked(
  typed: string,
  asked: Scope | undefined,
): { scope: Scope | undefined; name: string } {
  const { scope = asked, name } = splitScope(typed);
  if (asked === "project" && scope === "global")
    throw new LoreError("usage", `${typed} is not in the project's scope`, "leave out --scope project");
  return { scope: asked ?? scope, name };
}

/** The store of the page that a name means. A bare name is the project's, unless only the global scope knows it. */
export function holderOf(typed: string, options: ScopeOptions): OpenStore & { name: string } {
  const { scope, name } = scopeAsked(typed, options.scope);
  const context = resolveContext(options);
  const store = locateScope(scope, context);
  const global = scope === undefined ? globalStore(store.root, context) : undefined;
  const isGlobal = global?.exists && knows(global, name, context) && !knows(store, name, context);
  return { store: isGlobal ? global : store, context, name };
}

/** As `holderOf`, and it says so if the store has been deleted. */
export async function openHolder(
  typed: string,
  options: ScopeOptions,
): Promise<OpenStore & { name: string }> {
  const holder = holderOf(typed, options);
  await reportDeletedStore(holder.store, holder.context);
  return holder;
}

/** A page that was removed still counts, or a second `lore rm` would take its global namesake. */
function knows({ dir, place }: Store, name: string, context: Context): boolean {
  const { shelf } = openShelf({ dir, archived: true }, decodeForReading);
  return shelf.filed(name).length > 0 || new History(place, context).ids().includes(name);
}

/** As `openHolder` for several pages, which must be of one scope. With none it is the scope that was asked for. */
export async function openHolderOfAll(
  typed: readonly string[],
  options: ScopeOptions,
): Promise<OpenStore & { names: string[] }> {
  const opened = await (typed[0] === undefined ? openStore(options) : openHolder(typed[0], options));
  if (opened.store.scope === "project" && typed.some((name) => splitScope(name).scope))
    throw new LoreError("usage", "these pages are of two scopes", "run the command once for each scope");
  return { ...opened, names: typed.map((name) => splitScope(name).name) };
}
