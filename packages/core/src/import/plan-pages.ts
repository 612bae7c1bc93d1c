import { parsePage } from "../page/page.ts";
import { isArchived, PAGE_FORMAT } from "../page/rules.ts";
import { Shelf } from "../page/shelf.ts";
import { groupBy } from "../text/group-by.ts";
import { shellWord } from "../text/shell.ts";
import type { Edit } from "../write/plan.ts";
import { convertPage } from "./convert-page.ts";
import { Destinations } from "./destinations.ts";
import { findEarlier } from "./find-earlier.ts";
import { chooseIds } from "./ids.ts";
import { isOwnPage } from "./inferred.ts";
import { ALREADY_THERE, type Fate, type Fates, type Item, type Original } from "./item.ts";
import { hashOriginal, isUnedited, readProvenance, withOrigin } from "./provenance.ts";
import { findInSupersession } from "./short-notes.ts";
import { addStamps, isStampWithdrawn } from "./stamps.ts";

/** Plans the pages among the items, and the short notes that must be pages. The shelf has the archive too. */
export function planPageImport(items: readonly Item[], shelf: Shelf): { edits: Edit[]; fates: Fates } {
  const notes = items.filter(({ line }) => line === undefined);
  const earlier = findEarlier(filesOf(notes), shelf);
  const linked = findInSupersession(notes.some(({ type }) => type === "entry") ? filesOf(notes) : []);
  const pages = notes.filter(({ type, file }) => type === "page" || earlier.has(file) || linked.has(file));
  const ours = new Set(earlier.values());
  const strangers = shelf.ids.filter((id) => !ours.has(id));
  const fresh = chooseIds(
    filesOf(pages).filter((file) => !earlier.has(file)),
    shelf.ids,
    strangers,
  );
  const ids = new Map([...earlier, ...fresh]);
  const after = new Shelf([...shelf.ids, ...fresh.values()], () => undefined);

  const texts = new Map<string, string>();
  const fates: Fates = new Map();
  for (const siblings of groupBy(pages, ({ file }) => file.folder).values()) {
    const placed = siblings.map(({ file }) => [file, ids.get(file) ?? ""] as const);
    const destinations = new Destinations(placed, after);
    for (const item of siblings) {
      const id = ids.get(item.file) ?? "";
      const before = shelf.text(id);
      const fate = judge(item.file, id, before);
      fates.set(item, withArchiveAdvice(fate, item.file));
      if (fate.outcome === "imported") texts.set(id, convertPage(item.file, id, destinations));
      else if (fate.id && before) texts.set(id, withOrigin(before, item.file));
    }
    for (const [file, id] of placed) {
      if (isUnedited(shelf.text(id) ?? "") && isStampWithdrawn(id, shelf, texts))
        texts.set(id, convertPage(file, id, destinations));
    }
  }
  for (const [id, text] of addStamps(shelf, texts, new Set(ids.values()))) texts.set(id, text);
  const edits = [...texts].map(([id, text]) => ({ id, before: shelf.text(id), after: text }));
  return { edits: edits.filter((edit) => edit.after !== edit.before), fates };
}

function filesOf(items: readonly Item[]): Original[] {
  return items.map(({ file }) => file);
}

function judge({ text }: Original, id: string, before: string | undefined): Fate {
  const { format, sources } = parsePage(text);
  if (format > PAGE_FORMAT && isOwnPage(text))
    return { outcome: "refused", reason: `it is in page format ${format}, which needs a newer lore` };
  const imported: Fate = { outcome: "imported", id, hasNoSources: sources.length === 0 };
  if (before === undefined) return imported;
  if (before === text || readProvenance(before)?.originalHash === hashOriginal(text))
    return { ...ALREADY_THERE, id };
  if (isUnedited(before)) return { ...imported, reason: "the original has changed, and the page follows it" };
  return {
    outcome: "skipped",
    id,
    reason: "the original has changed, but so has the page: merge them by hand",
  };
}

function withArchiveAdvice(fate: Fate, { name }: Original): Fate {
  if (!fate.id || isArchived(fate.id) || !isArchived(name.toLowerCase())) return fate;
  const advice = `the original is archived, but the page is not: lore archive ${shellWord(fate.id)}`;
  return { ...fate, reason: fate.reason ? `${fate.reason}; ${advice}` : advice };
}
