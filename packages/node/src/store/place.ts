import { join } from "node:path";
import { type RankedPage, type Scope, scopedId, slugOf } from "@lore/core/internal";
import { pathWithin } from "../files/paths.ts";
import { type Collection, idOf } from "./scan.ts";
import type { Store } from "./store.ts";

/** A folder that a reading command covers: a store, or one that is read in place. */
export interface Place extends Collection {
  scope: Scope;
  store: Store | undefined;
  /** How a page is named in results, from its path below the folder. */
  identify(name: string): { id: string; slug: string; path: string };
}

/** The folder that a part of the corpus was made from. */
export function placeAt({ places }: { places: readonly Place[] }, origin: number): Place {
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

export function placeOfFolder(dir: string, root: string): Place {
  const identify = (name: string) => {
    const path = join(dir, name);
    return { id: pathWithin(root, path) ?? path, slug: idOf(name), path };
  };
  return { dir, inPlace: true, scope: "project", store: undefined, identify };
}

export function foldersOf(places: readonly Place[]): { folder: string | null; included: string[] } {
  return {
    folder: places[0]?.dir ?? null,
    included: places.filter(({ included }) => included).map(({ dir }) => dir),
  };
}
