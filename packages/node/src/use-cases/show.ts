import { extractSection } from "@lore/core/internal";
import { decodeForReading } from "../files/encoding.ts";
import type { LoreOptions } from "../settings/context.ts";
import { openForReading } from "../store/reading.ts";
import { requirePage } from "../store/require-page.ts";
import { openShelf } from "../store/shelf.ts";
import { type PageSummary, summarise } from "../store/summary.ts";

export interface ShowOptions extends LoreOptions {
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
  const reading = await openForReading({ ...options, archived: true });
  const open = openShelf(reading.collection, decodeForReading);
  const { shelf } = open;
  const [, name = options.slug, anchor] = shelf.has(options.slug)
    ? []
    : (/^([^#]+)#(.+)$/.exec(options.slug) ?? []);
  const id = requirePage(shelf, name, "show", reading.store, reading.context);
  const text = shelf.text(id) ?? "";
  const section = options.section ?? anchor;
  const [summary] = (await summarise([id], open, reading)) as [PageSummary];
  return { ...summary, text: section === undefined ? text : extractSection(id, text, section) };
}
