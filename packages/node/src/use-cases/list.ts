import { caseless, compareText } from "@lore/core/internal";
import { decodeForReading } from "../files/encoding.ts";
import type { LoreOptions } from "../settings/context.ts";
import { openForReading } from "../store/reading.ts";
import { openShelf } from "../store/shelf.ts";
import { reportStrays, reportUnknownKinds } from "../store/skipped.ts";
import { type PageSummary, summarise } from "../store/summary.ts";

export interface ListOptions extends LoreOptions {
  /** A folder of Markdown to list in place, instead of the store. */
  in?: string | undefined;
  /** Also list the retired pages. */
  archived?: boolean | undefined;
  /** Keeps the pages of any of these kinds. */
  kinds?: readonly string[] | undefined;
  /** Keeps the pages that have all of these tags. */
  tags?: readonly string[] | undefined;
}

export interface ListResult {
  /** The folder that was listed, or `null` where the project has no store. */
  folder: string | null;
  /** Newest first. */
  pages: PageSummary[];
}

export async function listPages(options: ListOptions = {}): Promise<ListResult> {
  const { kinds = [], tags = [] } = options;
  const reading = await openForReading(options);
  const open = openShelf(reading.collection, decodeForReading);
  const unreadable = open.shelf.ids.filter((id) => open.shelf.text(id) === undefined);
  reportStrays(
    [...open.strays, ...unreadable.map((name) => ({ name, reason: "it cannot be read" }))],
    reading.context,
  );
  const keys = open.shelf.ids
    .filter((id) => !unreadable.includes(id))
    .filter((id) => kinds.length === 0 || kinds.some((kind) => isSame(kind, open.shelf.page(id).kind)))
    .filter((id) => tags.every((tag) => open.shelf.page(id).tags.some((has) => isSame(tag, has))));
  const pages = (await summarise(keys, open, reading)).sort((a, b) => compareText(b.updated, a.updated));
  if (pages.length === 0) reportUnknownKinds(kinds, reading.context);
  return { folder: reading.store?.exists === false ? null : reading.collection.dir, pages };
}

function isSame(a: string, b: string): boolean {
  return caseless(a) === caseless(b);
}
