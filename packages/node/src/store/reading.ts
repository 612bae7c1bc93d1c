import { statSync } from "node:fs";
import { join, resolve } from "node:path";
import { LoreError } from "@lore/core";
import { type RankedPage, type Scope, type Settings, scopedId, slugOf } from "@lore/core/internal";
import { attempt } from "../files/attempt.ts";
import { pathWithin, realPath } from "../files/paths.ts";
import { type Context, resolveContext } from "../settings/context.ts";
import { readSettings } from "../settings/settings.ts";
import { projectRoot } from "./locate.ts";
import { openScopes, type ScopeOptions } from "./open.ts";
import { type Collection, idOf } from "./scan.ts";
import type { Store } from "./store.ts";

/** A folder that a reading command covers: a store, or one that is read in place. */
export interface Place extends Collection {
  scope: Scope;
  store: Store | undefined;
  /** How a page is named in results, from its path below the folder. */
  identify(name: string): { id: string; slug: string; path: string };
}

export interface Reading extends Pick<Store, "root" | "otherRoots"> {
  /** Those that exist, the project's before the user's. */
  places: Place[];
  context: Context;
  settings: Settings;
  /** The store that logs the command, whether or not it exists. Nothing for a folder that was named. */
  store: Store | undefined;
}

export interface ReadingOptions extends ScopeOptions {
  /** A folder of Markdown to read in place, instead of the stores. */
  in?: string | undefined;
  /** Also take the retired pages. */
  archived?: boolean | undefined;
}

export async function openForReading(options: ReadingOptions): Promise<Reading> {
  if (options.in !== undefined && options.scope !== undefined)
    throw new LoreError(
      "usage",
      "a folder that is read in place has no scope",
      "give either --in or --scope",
    );
  if (options.in !== undefined) return openFolder(options.in, resolveContext(options));
  const { stores, context } = await openScopes(options);
  const [store] = stores;
  if (context.namedStore && store.scope === "project" && !store.exists) {
    context.notify({
      code: "no_store",
      message: `the named store ${store.place} does not exist`,
      fix: "check --store and LORE_DIR",
    });
  }
  return {
    places: stores.filter(({ exists }) => exists).map((each) => placeOfStore(each, options.archived)),
    context,
    settings: readSettings(store.root, context),
    store,
    root: store.root,
    otherRoots: store.otherRoots,
  };
}

/** The folder that a part of the corpus was made from. */
export function placeAt({ places }: Pick<Reading, "places">, origin: number): Place {
  const place = places[origin];
  if (!place) throw new RangeError(`there is no folder ${origin}`);
  return place;
}

/** The id of the page that replaces this one, or the name in its stamp where there is no such page. */
export function successorOf(
  { successor, supersededBy }: Pick<RankedPage, "successor" | "supersededBy">,
  place: Place,
): string | null {
  return successor === undefined ? supersededBy : place.identify(successor).id;
}

export function placeOfStore(store: Store, archived: boolean | undefined): Place {
  const { dir, scope } = store;
  const identify = (name: string) => ({
    id: scopedId(scope, idOf(name)),
    slug: slugOf(idOf(name)),
    path: join(dir, name),
  });
  return { dir, archived, scope, store, identify };
}

function placeOfFolder(dir: string, root: string): Place {
  const identify = (name: string) => {
    const path = join(dir, name);
    return { id: pathWithin(root, path) ?? path, slug: idOf(name), path };
  };
  return { dir, inPlace: true, scope: "project", store: undefined, identify };
}

function openFolder(typed: string, context: Context): Reading {
  const dir = realPath(resolve(context.cwd, typed));
  if (typed === "" || !attempt(() => statSync(dir).isDirectory())) {
    throw new LoreError("usage", `"${typed}" is not a folder`, "give --in a folder of Markdown files");
  }
  const root = projectRoot(context.cwd);
  return {
    places: [placeOfFolder(dir, root)],
    context,
    settings: readSettings(root, context),
    store: undefined,
    root: pathWithin(root, dir) ? root : projectRoot(dir),
    otherRoots: [root],
  };
}
