import type { Fields } from "./fields.ts";
import { readReference } from "./reference.ts";

const REPLACED_BY = /(?<!(?:partially|partly|not) )\b(?:super[sc]eded|replaced)[ _-]by\b[:*_ ]*(.*)/i;
const REPLACES = /\b(?:super[sc]edes|replaces)\b[:*_ ]*(.*)/gi;
const STATUS_WORD = /^\W*(super[sc]eded|deprecated|obsolete|rejected|accepted|proposed)\b/i;
const EACH_REFERENCE = /\[\[[^[\]]*\]\]|\[[^[\]]*\]\([^()]*\)|\bADR[-_ ]?\d+/gi;
const LONGEST_STATUS = 2000;

/** An ADR says in its status what it replaces, or is replaced by. */
export function readStatus(fields: Fields): {
  status: string;
  supersededBy: string | null;
  supersedes: string[];
} {
  const said = (fields.line("status") || fields.label("status")).slice(0, LONGEST_STATUS);
  const replacedBy = REPLACED_BY.exec(said)?.[1];
  const replaces = [...said.matchAll(REPLACES)].map(([, names = ""]) => names);
  const inProse = (sentence = "") => sentence.match(EACH_REFERENCE) ?? [sentence];
  const successors = [
    ...fields.items("supersededBy"),
    ...inProse(fields.label("supersededBy")),
    ...inProse(replacedBy),
  ];
  const predecessors = [
    ...fields.items("supersedes"),
    ...[fields.label("supersedes"), ...replaces].flatMap(inProse),
  ];
  const word = STATUS_WORD.exec(said.replaceAll("_", ""))?.[1] ?? said.split("\n")[0] ?? "";
  return {
    status: replacedBy === undefined ? word.toLowerCase().replace("superceded", "superseded") : "superseded",
    supersededBy: successors.flatMap(readReference)[0] ?? null,
    supersedes: [...new Set(predecessors.flatMap(readReference))],
  };
}
