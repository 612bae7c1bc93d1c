import { join } from "node:path";
import { Shelf } from "@lore/core/internal";
import { readPlainFile } from "../files/plain-file.ts";
import { type Collection, idOf, type Stray, scanPages } from "./scan.ts";

export interface OpenShelf {
  shelf: Shelf;
  /** A page's path below the folder. */
  nameOf(id: string): string;
  strays: Stray[];
}

export function openShelf(collection: Collection, decode: (bytes: Buffer) => string): OpenShelf {
  const names = new Map<string, string>();
  const strays = scanPages(collection, (name) => names.set(names.has(idOf(name)) ? name : idOf(name), name));
  const nameOf = (id: string) => names.get(id) ?? `${id}.md`;
  const shelf = new Shelf([...names.keys()], (id) => {
    const bytes = readPlainFile(join(collection.dir, nameOf(id)));
    return bytes && decode(bytes);
  });
  return { shelf, nameOf, strays };
}
