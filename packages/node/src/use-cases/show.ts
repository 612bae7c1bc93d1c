import { extractSection } from "@lore/core/internal";
import { decodeForReading } from "../files/encoding.ts";
import { Judge } from "../freshness/judge.ts";
import { openHolder } from "../store/holder.ts";
import type { ScopeOptions } from "../store/open.ts";
import { placeOfStore } from "../store/reading.ts";
import { requirePage } from "../store/require-page.ts";
import { openShelf } from "../store/shelf.ts";
import { type PageSummary, summarise } from "../store/summary.ts";

export interface ShowOptions extends ScopeOptions {
  /** An id, or a slug that one page has. `slug#Heading` stands for `section`. */
  slug: string;
  /** The heading of the one section to return. */
  section?: string | undefined;
}

export interface ShowResult extends PageSummary {
  /** The whole file, or the section that was asked for. */
  text: string;
}

export async function showPage(options: ShowOptions): Promise<ShowResult> {
  const [, typed = options.slug, heading] = /^([^#]+)#(.+)$/.exec(options.slug) ?? [];
  const { store, context, name } = await openHolder(typed, options);
  const place = placeOfStore(store, true);
  const open = openShelf(place, decodeForReading);
  const { shelf } = open;
  const isHashInName = heading !== undefined && shelf.has(`${name}#${heading}`);
  const id = isHashInName ? `${name}#${heading}` : requirePage(shelf, name, "show", store, context);
  const text = shelf.text(id) ?? "";
  const section = options.section ?? (isHashInName ? undefined : heading);
  const [summary] = (await summarise([id], open, place, new Judge(store.root, context))) as [PageSummary];
  return { ...summary, text: section === undefined ? text : extractSection(id, text, section) };
}
