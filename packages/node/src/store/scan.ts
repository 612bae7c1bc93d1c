import { lstatSync, readdirSync, type Stats } from "node:fs";
import { sep } from "node:path";
import type { Stamp } from "@lore/core/internal";
import { attempt, systemCode } from "../files/attempt.ts";

/** A folder of pages: a store, or any folder of Markdown that is read in place. */
export interface Collection {
  dir: string;
  inPlace?: boolean;
}

/** An entry that looks like a page and is not read. */
export interface Stray {
  name: string;
  reason: string;
}

export const LARGEST_PAGE_BYTES = 8 << 20;

const ANY_MARKDOWN = /\.(?:md|markdown|mdx)$/i;
const NOT_A_PAGE = /^(?:archive|memory\.md)$|(?:^|\/)readme\.md$/i;

/** Visits each page with its path below the folder, in forward slashes. No symlink is followed. */
export function scanPages(collection: Collection, visit: (name: string, stamp: Stamp) => void): Stray[] {
  const strays: Stray[] = [];
  const folders = [""];
  for (const prefix of folders) {
    const folder = `${collection.dir}${sep}${prefix}`;
    const entries = attempt(() => readdirSync(folder));
    if (!entries && attempt(() => lstatSync(folder)))
      strays.push({ name: prefix || ".", reason: "the folder cannot be read" });
    for (const entry of entries ?? []) {
      const name = prefix + entry;
      if (entry.startsWith(".") || entry === "node_modules" || (!collection.inPlace && NOT_A_PAGE.test(name)))
        continue;
      let stats: Stats;
      try {
        stats = lstatSync(folder + entry);
      } catch (error) {
        if (systemCode(error) !== "ENOENT") strays.push({ name, reason: "it cannot be read" });
        continue;
      }
      if (stats.isDirectory()) folders.push(`${name}/`);
      else if (!ANY_MARKDOWN.test(entry)) continue;
      else if (!collection.inPlace && !entry.endsWith(".md"))
        strays.push({ name, reason: "a page's name ends in .md" });
      else if (!stats.isFile())
        strays.push({
          name,
          reason: stats.isSymbolicLink() ? "it is a symlink" : "it is not a regular file",
        });
      else if (stats.size > LARGEST_PAGE_BYTES)
        strays.push({ name, reason: `it is over ${LARGEST_PAGE_BYTES >> 20} MiB` });
      else visit(name, stats);
    }
  }
  return strays;
}

/** A page's path below its folder, without the extension. */
export function idOf(name: string): string {
  return name.replace(ANY_MARKDOWN, "");
}
