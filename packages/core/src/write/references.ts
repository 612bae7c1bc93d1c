import { findLinks, type Link } from "../page/links.ts";
import { slugOf } from "../page/rules.ts";
import type { Shelf } from "../page/shelf.ts";

/** The ways in which one page points at another. */
export interface Reference {
  from: string;
  links: Link[];
  /** The entries of its `supersedes` list that mean the page. */
  supersedes: string[];
  /** Whether its `superseded_by` means the page. */
  isStamped: boolean;
}

export function findReferences(shelf: Shelf, id: string): Reference[] {
  const names = [id, slugOf(id), shelf.page(id).slug].filter((name) => shelf.find(name) === id);
  return shelf.ids.flatMap((from) => {
    const text = shelf.text(from) ?? "";
    if (!names.some((name) => text.includes(name))) return [];
    const page = shelf.page(from);
    const links = findLinks(text).filter((link) => names.includes(link.target));
    const supersedes = page.supersedes.filter((name) => names.includes(name));
    const isStamped = names.includes(page.supersededBy ?? "");
    return links.length > 0 || supersedes.length > 0 || isStamped
      ? [{ from, links, supersedes, isStamped }]
      : [];
  });
}
