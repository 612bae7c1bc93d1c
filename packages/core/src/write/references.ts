import { setList, setValue, yamlScalar } from "../page/frontmatter-edit.ts";
import { findLinks } from "../page/links.ts";
import { parsePage } from "../page/page.ts";
import { slugOf } from "../page/rules.ts";
import type { Shelf } from "../page/shelf.ts";
import { shellWord } from "../text/shell.ts";
import { applySplices } from "../text/splice.ts";
import type { Draft } from "./plan.ts";

/** The names by which other pages may refer to this one. */
export function namesOf(shelf: Shelf, id: string): string[] {
  return [id, slugOf(id), shelf.page(id).slug].filter((name) => shelf.find(name) === id);
}

/** The other pages that may refer to this one. A quick test that lets most pages go unparsed. */
export function mentioning(shelf: Shelf, id: string): string[] {
  const names = namesOf(shelf, id);
  return shelf.ids.filter((other) => other !== id && names.some((name) => shelf.text(other)?.includes(name)));
}

/** Makes a page's links and supersession name `to` wherever they have one of `names`. */
export function repoint(text: string, names: readonly string[], to: string): string {
  if (!names.some((name) => text.includes(name))) return text;
  const { supersedes, supersededBy } = parsePage(text);
  const links = findLinks(text).filter((link) => names.includes(link.target));
  const linked = applySplices(
    text,
    links.map(({ start, end }) => ({ start, end, text: to })),
  );
  const listed = setList(
    linked,
    "supersedes",
    supersedes.map((name) => (names.includes(name) ? to : name)),
  );
  return names.includes(supersededBy ?? "") ? setValue(listed, "superseded_by", yamlScalar(to)) : listed;
}

/** Names the pages with a plain Markdown link to a file that is going away. Such links are not rewritten. */
export function reportFileLinks(draft: Draft, id: string): void {
  for (const from of mentioning(draft.shelf, id)) {
    const targets = [...(draft.text(from) ?? "").matchAll(/\]\(([^()\s#]{1,300})\.md[#)]/g)];
    if (!targets.some(([, path = ""]) => !path.includes("//") && slugOf(path) === slugOf(id))) continue;
    const message = `${from} has a Markdown link to ${slugOf(id)}.md, which now dangles`;
    draft.notify({ code: "dangling_link", message, fix: `lore edit ${shellWord(from)}` });
  }
}
