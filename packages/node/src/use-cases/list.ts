import { caseless, compareText, findDoubts } from "@lore/core/internal";
import { decodeForReading } from "../files/encoding.ts";
import { Judge } from "../freshness/judge.ts";
import { foldersOf } from "../store/place.ts";
import { openForReading, type ReadingOptions } from "../store/reading.ts";
import { openShelf } from "../store/shelf.ts";
import { reportDoubt, reportStrays, reportUnknownKinds } from "../store/skipped.ts";
import { type PageSummary, summarise } from "../store/summary.ts";

export interface ListOptions extends ReadingOptions {
  /** Keeps the pages of any of these kinds. */
  kinds?: readonly string[] | undefined;
  /** Keeps the pages that have all of these tags. */
  tags?: readonly string[] | undefined;
}

export interface ListResult {
  /** The first of the folders that were listed, or `null` where there is no store. */
  folder: string | null;
  /** The folders that the settings add. */
  included: string[];
  /** Newest first. */
  pages: PageSummary[];
}

export async function listPages(options: ListOptions = {}): Promise<ListResult> {
  const { kinds = [], tags = [] } = options;
  const { places, root, context, settings } = await openForReading(options);
  const judge = new Judge(root, context);
  const listed: PageSummary[][] = [];
  for (const place of places) {
    const open = openShelf(place, decodeForReading);
    const { shelf, strays } = open;
    const unreadable = shelf.ids.filter((id) => shelf.text(id) === undefined);
    reportStrays([...strays, ...unreadable.map((name) => ({ name, reason: "it cannot be read" }))], context);
    const keys = shelf.ids
      .filter((id) => shelf.text(id) !== undefined)
      .filter((id) => kinds.length === 0 || kinds.some((kind) => isSame(kind, shelf.page(id).kind)))
      .filter((id) => tags.every((tag) => shelf.page(id).tags.some((has) => isSame(tag, has))));
    const doubted = keys.flatMap((key) =>
      findDoubts(shelf.text(key) ?? "")
        .slice(0, 1)
        .map((doubt) => ({ id: place.identify(open.nameOf(key)).id, doubt })),
    );
    reportDoubt(doubted[0], doubted.length, context);
    listed.push(await summarise(keys, open, place, judge, settings.staleStatuses));
  }
  const pages = listed.flat().sort((a, b) => compareText(b.updated, a.updated));
  if (pages.length === 0) reportUnknownKinds(kinds, context);
  return { ...foldersOf(places), pages };
}

function isSame(a: string, b: string): boolean {
  return caseless(a) === caseless(b);
}
