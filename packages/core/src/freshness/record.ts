import { setList, setValue } from "../page/frontmatter-edit.ts";
import { type Page, parsePage } from "../page/page.ts";
import { setSources } from "../page/set-sources.ts";
import { parseCitation } from "./citation.ts";
import type { Codebase } from "./codebase.ts";
import { fingerprintsOf, formatFingerprint, parseFingerprint } from "./fingerprint.ts";
import { follow, judgeCitation, type Moves, trackedSymbol } from "./judge.ts";
import { takeFingerprints } from "./take.ts";

/** Fingerprints the sources that `before` did not have, and drops the fingerprints of those that are gone from the page. */
export function recordNewCitations(text: string, before: Pick<Page, "sources">, codebase: Codebase): string {
  const { sources, fingerprints, body } = parsePage(text);
  const added = sources.filter((source) => !before.sources.includes(source));
  const isKept = (source: string | undefined) =>
    source === undefined || (sources.includes(source) && !added.includes(source));
  const kept = fingerprints.filter((item) => isKept(parseFingerprint(item)?.source));
  const taken = added.flatMap((source) => takeFingerprints(source, body, codebase));
  return setList(text, "fingerprints", [...kept, ...taken.map(formatFingerprint)]);
}

/** Takes every fingerprint afresh, and dates them. */
export function renewCitations(text: string, today: string, codebase: Codebase): string {
  return setValue(recordNewCitations(text, { sources: [] }, codebase), "verified", today);
}

/** Points sources at where their code is now. The hashes stay, so code that also changed is still reported. */
export function repointCitations(
  text: string,
  codebase: Codebase,
  moves: Moves,
): { text: string; moved: { from: string; to: string }[] } {
  const page = parsePage(text);
  const moved: { from: string; to: string }[] = [];
  const renewed = new Map<string, string>();
  const sources = page.sources.flatMap((source) => {
    const fingerprints = fingerprintsOf(source, page.fingerprints);
    const { movedTo } = judgeCitation(source, fingerprints, codebase, moves);
    if (movedTo === undefined) return [source];
    const isRenamed = parseCitation(movedTo).symbol === undefined;
    const places = fingerprints.map((fingerprint) => {
      const { at } = follow(fingerprint, codebase, moves);
      // A tracked symbol goes along with its file, or else becomes a source of its own.
      const staysTracked =
        trackedSymbol(fingerprint) !== undefined &&
        (at === undefined || (isRenamed && parseCitation(at).path === movedTo));
      const next = staysTracked
        ? { ...fingerprint, source: isRenamed ? movedTo : source }
        : {
            ...fingerprint,
            source: at ?? movedTo,
            detail: trackedSymbol(fingerprint) === undefined ? fingerprint.detail : "",
          };
      renewed.set(formatFingerprint(fingerprint), formatFingerprint(next));
      return next.source;
    });
    const now = [...new Set(places.length > 0 ? places : [movedTo])];
    moved.push(...now.filter((to) => to !== source).map((to) => ({ from: source, to })));
    return now;
  });
  const fingerprints = page.fingerprints.map((item) => renewed.get(item) ?? item);
  return { text: setList(setSources(text, sources), "fingerprints", fingerprints), moved };
}
