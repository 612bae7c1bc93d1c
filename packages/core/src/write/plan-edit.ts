import { LoreError } from "../errors.ts";
import { recordNewCitations } from "../freshness/record.ts";
import { setValue } from "../page/frontmatter-edit.ts";
import { parsePage } from "../page/page.ts";
import { localDate } from "../text/dates.ts";
import { shellWord } from "../text/shell.ts";
import { reportNewDanglingLinks } from "./dangling.ts";
import * as gate from "./gate.ts";
import { Draft, type Plan } from "./plan.ts";
import type { WriteContext } from "./plan-write.ts";
import { replaceSources } from "./sources.ts";
import { checkSupersedes, reconcileStamps } from "./supersession.ts";

/** Gates a page that was edited by hand, as a write of the same changes would be gated. */
export function planEdit(id: string, edited: string, { shelf, sources, codebase, now }: WriteContext): Plan {
  const before = shelf.page(id);
  const after = parsePage(edited);
  gate.checkRewritable(id, edited);
  if (after.slug !== before.slug && after.slug !== "") {
    const fix = `keep the slug, then lore mv ${shellWord(id)} ${shellWord(after.slug)}`;
    throw new LoreError(
      "bad_slug",
      "an edit cannot change the slug; lore mv does, and repoints the links",
      fix,
    );
  }
  if (after.title === "" && before.title !== "") {
    throw new LoreError(
      "no_title",
      "the edit removed the title",
      `lore edit ${shellWord(id)} and keep a title`,
    );
  }
  if (after.kind !== before.kind) gate.checkKind(id, after.kind);
  if (codebase) gate.checkHasSources(id, after.sources);
  gate.checkLength(id, after.body);
  checkSupersedes(
    shelf,
    id,
    after.supersedes.filter((name) => !before.supersedes.includes(name)),
  );
  if (after.supersededBy !== null && after.supersededBy !== before.supersededBy) {
    const successor = shelf.find(after.supersededBy);
    if (successor !== undefined) checkSupersedes(shelf, successor, [id]);
    else {
      const message = `superseded_by names "${after.supersededBy}", which is not a page`;
      throw new LoreError("supersede_missing", message, "lore list");
    }
  }

  let text = replaceSources(edited, before.sources, sources);
  if (codebase) text = recordNewCitations(text, before, codebase);
  if (after.updated === before.updated) text = setValue(text, "updated", localDate(now));
  const draft = new Draft(shelf);
  draft.set(id, text);
  reconcileStamps(draft, id);
  reportNewDanglingLinks(draft, id);
  return draft.toPlan();
}
