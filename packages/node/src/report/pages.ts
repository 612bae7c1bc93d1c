import { shellWord } from "@lore/core/internal";
import type { ShowResult } from "../use-cases/show.ts";
import type { WriteResult } from "../use-cases/write.ts";
import { marksOf } from "./marks.ts";
import type { Report } from "./report.ts";

export function reportPage(page: ShowResult): Report {
  return { json: page, raw: page.text, notes: [marksOf(page).join("  ")] };
}

export function reportWrite(result: WriteResult): Report & { notes: string[] } {
  const output = result.diff === null ? { lines: [result.path] } : { raw: result.diff };
  return { json: result, notes: notesOf(result), ...output };
}

function notesOf({ id, mode, changes, superseded, similar, diff }: WriteResult): string[] {
  return [
    ...changes.map(describeChange),
    ...superseded.map((old) => `superseded: ${old}`),
    ...similar.map(
      (page) =>
        `similar: ${page.id}  —  ${page.title}  (if it is outdated: lore write --slug ${id} --supersedes ${shellWord(page.id)})`,
    ),
    ...(mode === "unchanged" ? ["unchanged: the page already has all that was given"] : []),
    ...(diff === null ? [] : ["dry run: nothing was written"]),
  ];
}

function describeChange({ action, section, near, dropped }: WriteResult["changes"][number]): string {
  const nearMatch = near ? `  (the page also has "${near}", which stays)` : "";
  return `${action}: ${section}${nearMatch}${dropped ? `  (and with it ${dropped.join(", ")})` : ""}`;
}
