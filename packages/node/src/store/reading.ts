import { statSync } from "node:fs";
import { resolve } from "node:path";
import { LoreError } from "@lore/core";
import { isStaleStatus, type RankedPage, SCOPES, type Settings } from "@lore/core/internal";
import { attempt } from "../files/attempt.ts";
import { pathWithin, realPath } from "../files/paths.ts";
import { type Context, resolveContext } from "../settings/context.ts";
import { readSettings } from "../settings/settings.ts";
import { includedPlaces } from "./included.ts";
import { projectRoot } from "./locate.ts";
import { openScopes, type ScopeOptions } from "./open.ts";
import { type Place, placeOfFolder, placeOfStore } from "./place.ts";
import type { Store } from "./store.ts";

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
  const settings = readSettings(store.root, context);
  const places = [
    ...stores.filter(({ exists }) => exists).map((each) => placeOfStore(each, options.archived)),
    ...includedPlaces(store, settings, context).map((place) => ({ ...place, archived: options.archived })),
  ];
  return {
    places: SCOPES.flatMap((scope) =>
      (options.scope ?? scope) === scope ? places.filter((place) => place.scope === scope) : [],
    ),
    context,
    settings,
    store,
    root: store.root,
    otherRoots: store.otherRoots,
  };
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

export function isOutdated(
  { supersededBy, record }: Pick<RankedPage, "supersededBy" | "record">,
  { settings }: Reading,
): boolean {
  return supersededBy !== null || isStaleStatus(record.status, settings.staleStatuses);
}
