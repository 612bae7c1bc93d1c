import { extractSection } from "@lore/core/internal";
import { decodeForReading } from "../files/encoding.ts";
import { Judge } from "../freshness/judge.ts";
import { readSettings } from "../settings/settings.ts";
import { findIncluded } from "../store/find-included.ts";
import { openHolder } from "../store/holder.ts";
import type { ScopeOptions } from "../store/open.ts";
import { placeOfStore } from "../store/place.ts";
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
  const find = (name: string) => {
    const key = open.shelf.find(name);
    return key === undefined ? findIncluded(name, "show", store, context) : { place, open, key };
  };
  const withHashInName = heading === undefined ? undefined : find(`${name}#${heading}`);
  const page = withHashInName ??
    find(name) ?? { place, open, key: requirePage(open.shelf, name, "show", store, context) };
  const key = page.open.shelf.require(page.key, (near) => `lore show ${near}`);
  const text = page.open.shelf.text(key) ?? "";
  const section = options.section ?? (withHashInName ? undefined : heading);
  const { staleStatuses } = readSettings(store.root, context);
  const judge = new Judge(store.root, context);
  const [summary] = (await summarise([key], page.open, page.place, judge, staleStatuses)) as [PageSummary];
  return { ...summary, text: section === undefined ? text : extractSection(summary.id, text, section) };
}
