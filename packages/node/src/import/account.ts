import { type Fate, type Fates, type Item, redact, type Scope, scopedId } from "@lore/core/internal";

/** What became of one file, or of a folder that was passed over. */
export interface ImportedFile {
  /** Below the path that was named. A folder's ends in a slash. */
  path: string;
  outcome: "imported" | "skipped" | "refused";
  reason?: string;
  /** The page that it is, also where an earlier import made it. */
  id?: string;
  no_sources?: true;
  /** How many facts and journal entries it added. */
  facts?: number;
  entries?: number;
  /** The lines of a facts file or a journal that were left out. */
  refused_lines?: { line: number; reason: string }[];
}

export function accountFor(items: readonly Item[], fates: Fates, scope: Scope): Omit<ImportedFile, "path"> {
  const judged = items.flatMap((item) => {
    const fate = fates.get(item);
    return fate ? [{ item, ...fate }] : [];
  });
  const having = (outcome: Fate["outcome"]) => judged.filter((each) => each.outcome === outcome);
  const [first] = [...having("imported"), ...having("skipped"), ...having("refused")];
  if (!first) return { outcome: "skipped", reason: "it holds no fact" };
  const added = having("imported").filter(({ id }) => id === undefined);
  const facts = added.filter(({ item, isPastCap }) => item.type === "fact" && !isPastCap).length;
  const entries = added.length - facts;
  const lines = new Map(having("refused").map(({ item, reason = "" }) => [item.line, redact(reason)]));
  const refusedLines = [...lines].flatMap(([line, reason]) => (line === undefined ? [] : { line, reason }));
  const isShortNote = entries > 0 && first.item.line === undefined;
  const reason = isShortNote ? "it is too short for a page" : first.reason;
  return {
    outcome: first.outcome,
    ...(reason && { reason: redact(reason) }),
    ...(first.id && { id: scopedId(scope, first.id) }),
    ...(first.hasNoSources && { no_sources: true }),
    ...(facts > 0 && { facts }),
    ...(entries > 0 && { entries }),
    ...(refusedLines.length > 0 && { refused_lines: refusedLines.sort((a, b) => a.line - b.line) }),
  };
}
