import { basename, dirname, join, relative, resolve, sep } from "node:path";
import { LoreError } from "@lore/core";
import {
  formatToc,
  isArchived,
  mapSuccessors,
  markToc,
  replaceToc,
  shellWord,
  slugOf,
} from "@lore/core/internal";
import { replaceFile } from "../files/atomic.ts";
import { decodeForReading, encode } from "../files/encoding.ts";
import { entryAt, pathWithin, realPath } from "../files/paths.ts";
import { readForEditing } from "../files/text-file.ts";
import type { LoreOptions } from "../settings/context.ts";
import { openStore } from "../store/open.ts";
import { STORE_README } from "../store/readme.ts";
import { isPageName } from "../store/scan.ts";
import { openShelf } from "../store/shelf.ts";
import { pagePath, type Store } from "../store/store.ts";

export interface TocOptions extends LoreOptions {
  /** `true` writes the table into the store's README, and a path into that file. */
  write?: boolean | string | undefined;
}

export interface TocResult {
  text: string;
  /** The file that holds it, if one was asked for. */
  path: string | null;
}

export async function tableOfContents(options: TocOptions = {}): Promise<TocResult> {
  const { store, context } = await openStore(options);
  const { write = false } = options;
  const typed = typeof write === "string" ? resolve(context.cwd, write) : join(store.dir, "README.md");
  const path = join(realPath(dirname(typed)), basename(typed));
  const { shelf } = openShelf({ dir: store.dir, archived: true }, decodeForReading);
  const successors = mapSuccessors(shelf);
  const linked = pathWithin(store.dir, path) ? store : { dir: store.place };
  const text = formatToc(
    shelf.ids
      .filter((id) => !isArchived(id) && shelf.text(id) !== undefined)
      .map((id) => ({
        title: shelf.page(id).title || slugOf(id),
        kind: shelf.page(id).kind,
        link: relative(dirname(path), pagePath(linked, id)).split(sep).join("/"),
        supersededBy: successors.get(id)?.[0] ?? null,
      })),
  );
  if (write !== false) writeToc(path, text, store);
  return { text, path: write === false ? null : path };
}

function writeToc(path: string, toc: string, store: Store): void {
  const entry = entryAt(path);
  if (isPageName(pathWithin(store.dir, path) ?? "", store) || !entryAt(dirname(path))) {
    const reason = entryAt(dirname(path))
      ? "there it would be taken for a page"
      : "its folder does not exist";
    throw new LoreError(
      "not_generated",
      `the table cannot go in ${path}: ${reason}`,
      "lore toc --write ANOTHER-FILE",
    );
  }
  const old = readForEditing(path);
  // The README that a store starts with is lore's own, so the table may join it.
  const isStock = old?.replaceAll("\r\n", "\n") === STORE_README;
  const text = !entry
    ? markToc(toc)
    : isStock
      ? `${STORE_README}\n${markToc(toc)}`
      : replaceToc(old ?? "", toc);
  if (text === undefined) {
    const message = `${shellWord(path)} has no table that lore toc generated, so it was left as it is`;
    throw new LoreError("not_generated", message, "lore toc --write ANOTHER-FILE");
  }
  if (text !== old) replaceFile(path, encode(text), entry && entry.mode & 0o777);
}
