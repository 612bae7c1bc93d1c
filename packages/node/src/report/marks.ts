import { describeCitation, isArchived, isStale, nameSome, type Scope, splitScope } from "@lore/core/internal";
import type { Verdict } from "../freshness/judge.ts";
import { ANY_MARKDOWN } from "../store/scan.ts";

interface Marked extends Verdict {
  id: string;
  scope: Scope;
  status: string;
  outdated: boolean;
  superseded_by: string | null;
}

const MOST_NAMED = 3;

/** The verdict and warnings that end a page's line. A global page, or one read in place, need not cite sources. */
export function marksOf(page: Marked): string[] {
  const { id, scope, status, outdated, superseded_by, citations, unverified_months } = page;
  // Only such a page's id is a file's whole name.
  const inPlace = ANY_MARKDOWN.test(id);
  const marks =
    citations.length > 0 ? [verdictMark(page)] : inPlace || scope === "global" ? [] : ["⚠ no sources"];
  if (inPlace && scope === "global") marks.push("global");
  if (unverified_months !== null) marks.push(`⚠ not verified for ${unverified_months} months`);
  if (!inPlace && isArchived(splitScope(id).name)) marks.push("⚠ archived");
  if (superseded_by !== null) marks.push(`⚠ superseded by ${superseded_by}`);
  else if (outdated || status === "superseded" || status === "rejected") marks.push(`⚠ ${status}`);
  return marks;
}

function verdictMark({ freshness, citations }: Verdict): string {
  if (!isStale(freshness)) return freshness === "fresh" ? "✓ fresh" : "? unverified";
  const named = citations.filter((citation) => citation.freshness === freshness).map(describeCitation);
  return `⚠ ${freshness}: ${nameSome(named, MOST_NAMED)}`;
}

export const NO_STORE = "there is no store here; the first lore write creates one";

/** Where a list comes from. */
export function describeFolders(folder: string, included: readonly string[]): string {
  const others = included.filter((other) => other !== folder).length;
  return others === 0 ? folder : `${folder} and ${others} included folder(s)`;
}
