import { parsePage } from "../page/page.ts";
import { Shelf } from "../page/shelf.ts";
import { mapSuccessors, missingStamp } from "../page/successors.ts";
import { withStamp } from "../write/supersession.ts";
import { asImportsOwn, readProvenance } from "./provenance.ts";

/** The new text of each imported page that one of `ours` replaces, and that does not say so. */
export function addStamps(
  shelf: Shelf,
  texts: ReadonlyMap<string, string>,
  ours: ReadonlySet<string>,
): [string, string][] {
  const ids = [...new Set([...shelf.ids, ...texts.keys()])];
  const after = new Shelf(ids, (id) => texts.get(id) ?? shelf.text(id));
  const successors = mapSuccessors(after);
  return [...successors.keys()].flatMap((id): [string, string][] => {
    const [text = "", successor] = [after.text(id), missingStamp(id, after, successors)];
    if (successor === undefined || !ours.has(successor) || !readProvenance(text)) return [];
    return [[id, asImportsOwn(text, withStamp(text, successor))]];
  });
}

/** Whether the page that it is stamped with has a new text, which no longer claims to replace it. */
export function isStampWithdrawn(id: string, shelf: Shelf, texts: ReadonlyMap<string, string>): boolean {
  const successor = shelf.find(shelf.page(id).supersededBy ?? "") ?? "";
  const claims = (text = "") => parsePage(text).supersedes.some((name) => shelf.find(name) === id);
  return texts.has(successor) && claims(shelf.text(successor)) && !claims(texts.get(successor));
}
