import { resolve } from "node:path";
import { LoreError } from "@lore/core";
import { shellWord } from "@lore/core/internal";
import { decodeForReading } from "../files/encoding.ts";
import { pathWithin } from "../files/paths.ts";
import type { Context } from "../settings/context.ts";
import { readSettings } from "../settings/settings.ts";
import { includedPlaces } from "./included.ts";
import type { Place } from "./place.ts";
import { idOf } from "./scan.ts";
import { type OpenShelf, openShelf } from "./shelf.ts";
import type { Store } from "./store.ts";

export interface IncludedPage {
  place: Place;
  open: OpenShelf;
  /** Its id on that shelf. */
  key: string;
  id: string;
}

/** The included page that a path or a slug means. For a name that the store has, ask the store first. */
export function findIncluded(
  typed: string,
  command: string,
  store: Store,
  context: Context,
): IncludedPage | undefined {
  const found = includedPlaces(store, readSettings(store.root, context), context).flatMap((place) => {
    const open = openShelf({ ...place, archived: true }, decodeForReading);
    const paths = [store.root, context.cwd].flatMap(
      (base) => pathWithin(place.dir, resolve(base, typed)) ?? [],
    );
    const exact = paths.flatMap((path) => [path, idOf(path)]).find((key) => open.shelf.has(key));
    return (exact === undefined ? open.shelf.filed(idOf(typed)) : [exact]).map((key) => {
      return { place, open, key, id: place.identify(open.nameOf(key)).id, isExact: exact !== undefined };
    });
  });
  const [first, ...others] = found.some(({ isExact }) => isExact)
    ? found.filter(({ isExact }) => isExact).slice(0, 1)
    : found;
  if (!first || others.length === 0) return first;
  const message = `"${typed}" may mean ${found.map(({ id }) => id).join(" or ")}`;
  throw new LoreError("ambiguous_slug", message, `lore ${command} ${shellWord(first.id)}`);
}
