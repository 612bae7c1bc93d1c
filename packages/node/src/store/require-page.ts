import { LoreError } from "@lore/core";
import { type Shelf, shellWord } from "@lore/core/internal";
import { History } from "../history/history.ts";
import type { Context } from "../settings/context.ts";
import { findIncluded } from "./find-included.ts";
import type { Store } from "./store.ts";

/** The id of the page that `name` means. For one that is no longer there, the error says where it went. */
export function requirePage(
  shelf: Shelf,
  name: string,
  command: string,
  store: Store | undefined,
  context: Context,
): string {
  const history = store && shelf.find(name) === undefined ? new History(store.place, context) : undefined;
  if (history?.ids().includes(name)) {
    const to = history.renames().get(name);
    if (to)
      throw new LoreError("unknown_slug", `${name} was renamed to ${to}`, `lore ${command} ${shellWord(to)}`);
    throw new LoreError(
      "unknown_slug",
      `no page "${name}", but the history has it`,
      `lore undo ${shellWord(name)}`,
    );
  }
  return shelf.require(
    store ? unlessIncluded(shelf, name, store, context) : name,
    (near) => `lore ${command} ${near}`,
  );
}

/** Returns the name, for a command that changes a page, unless it means one that is read in place. */
export function unlessIncluded(shelf: Shelf, name: string, store: Store, context: Context): string {
  const included = shelf.find(name) === undefined && findIncluded(name, "show", store, context);
  if (!included) return name;
  throw new LoreError(
    "read_in_place",
    `${included.id} is read in place, and lore does not change such files`,
    `edit the file itself, or copy its folder into the store: lore import ${shellWord(included.place.dir)}`,
  );
}
