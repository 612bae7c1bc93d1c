import { type CitationVerdict, describeCitation } from "../freshness/verdict.ts";
import { shellWord } from "../text/shell.ts";
import { replaceSource } from "../write/plan-verify.ts";
import { lineFinderFor } from "./key-lines.ts";
import type { Problem } from "./problem.ts";

export function findCitationProblems(
  id: string,
  text: string,
  citations: readonly CitationVerdict[],
): Problem[] {
  const page = shellWord(id);
  const lineOf = lineFinderFor(text);
  return citations.flatMap((citation): Problem[] => {
    const { source, freshness } = citation;
    if (freshness === "fresh" || freshness === "unverified") return [];
    const fixes = {
      gone: `${replaceSource(id, source)}, or lore archive ${page}`,
      changed: `lore check ${page} shows how; amend the page if need be, then lore verify ${page}`,
      moved: "lore check --fix",
    };
    const message = `${describeCitation(citation)} ${freshness === "gone" ? "is" : "has"} ${freshness}`;
    return [
      {
        code: `source_${freshness}`,
        id,
        subject: source,
        line: lineOf("sources", source),
        message,
        fix: fixes[freshness],
      },
    ];
  });
}

/** For a source without a fingerprint, where commits are all there is to go by. */
export function commitsProblem(id: string, text: string, source: string, what: string): Problem {
  return {
    code: "commits_since_verified",
    id,
    subject: source,
    line: lineFinderFor(text)("sources", source),
    message: `${source} has no fingerprint, and ${what}`,
    fix: `read the page against the code, then lore verify ${shellWord(id)}`,
  };
}
