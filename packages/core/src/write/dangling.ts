import { findLinks, MOST_REPORTED_LINKS } from "../page/links.ts";
import { slugOf } from "../page/rules.ts";
import { shellWord } from "../text/shell.ts";
import type { Draft } from "./plan.ts";

/** Names the links that the draft adds to `id` and that lead to no page. */
export function reportNewDanglingLinks(draft: Draft, id: string): void {
  const targets = (text = "") => new Set(findLinks(text).map((link) => link.target));
  const after = targets(draft.text(id));
  const before = after.size > 0 ? targets(draft.shelf.text(id)) : after;
  const dangling = [...after].filter(
    (target) => !before.has(target) && target !== id && target !== slugOf(id) && !draft.shelf.find(target),
  );
  for (const target of dangling.slice(0, MOST_REPORTED_LINKS)) {
    draft.notify({
      code: "dangling_link",
      message: `${id} links to [[${target}]], which is not a page`,
      fix: `write that page, or lore edit ${shellWord(id)}`,
    });
  }
}
