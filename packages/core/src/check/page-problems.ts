import { findConflict } from "../page/conflict.ts";
import { findDoubts } from "../page/doubts.ts";
import { findLinks, MOST_REPORTED_LINKS, writtenLinks } from "../page/links.ts";
import { findExcess } from "../page/over-limit.ts";
import { countChars, isArchived, MIN_BODY_CHARS } from "../page/rules.ts";
import type { Shelf } from "../page/shelf.ts";
import { missingStamp } from "../page/successors.ts";
import { lineNumberAt } from "../text/lines.ts";
import { shellWord } from "../text/shell.ts";
import { writeCommand } from "../write/gate.ts";
import { lineFinderFor } from "./key-lines.ts";
import type { Problem } from "./problem.ts";

type Found = Omit<Problem, "id">;

/** What is wrong with a page itself, whatever the code does. The shelf has the archive, which links may lead to. */
export function findPageProblems(id: string, shelf: Shelf, successors: Map<string, string[]>): Problem[] {
  const text = shelf.text(id) ?? "";
  const edit = `lore edit ${shellWord(id)}`;
  const conflict = findConflict(text);
  if (conflict !== undefined) {
    return [
      {
        code: "conflict_markers",
        id,
        subject: "",
        line: conflict,
        message: "it has git conflict markers",
        fix: `${edit} and keep what is true of both sides`,
      },
    ];
  }
  const found = [...supersessionProblems(id, shelf, successors), ...danglingLinks(text, shelf, edit)];
  const excess = findExcess(text);
  if (excess !== undefined) {
    const message = `it has ${excess}, so lore neither reads all of it nor rewrites it`;
    found.push({ code: "over_limit", subject: "", line: 1, message, fix: `${edit} and shorten it` });
  }
  for (const { line, message, fix } of findDoubts(text))
    found.push({ code: "unclear", subject: message, line, message, fix: `${edit} and ${fix}` });
  const chars = countChars(shelf.page(id).body);
  if (chars < MIN_BODY_CHARS) {
    const message = `it has ${chars} characters, and search skips pages under ${MIN_BODY_CHARS}`;
    found.push({
      code: "stub",
      subject: "",
      line: 1,
      message,
      fix: `${edit}, or lore archive ${shellWord(id)}`,
    });
  }
  return found.map((problem) => ({ ...problem, id }));
}

function supersessionProblems(id: string, shelf: Shelf, successors: Map<string, string[]>): Found[] {
  const { supersedes, supersededBy } = shelf.page(id);
  const lineOf = lineFinderFor(shelf.text(id) ?? "");
  const edit = `lore edit ${shellWord(id)}`;
  const named = [
    ...supersedes.map((name) => ["supersedes", name]),
    ...(supersededBy === null ? [] : [["superseded_by", supersededBy]]),
  ];
  const found = named.flatMap(([key = "", name = ""]): Found[] => {
    if (shelf.resolve(name, id) !== undefined) return [];
    const message = `its ${key} names "${name}", which is not a page`;
    return [
      {
        code: "dangling_supersession",
        subject: name,
        line: lineOf(key === "supersedes" ? key : "supersededBy", name),
        message,
        fix: `${edit} and correct or remove it`,
      },
    ];
  });
  if (!successors.has(id)) return found;

  const line = lineOf("supersededBy");
  const ends = (successors.get(id) ?? [])
    .filter((next) => shelf.has(next) && !isArchived(next))
    .map((next) => endOfChain(next, successors));
  const [first, second] = new Set(ends);
  if (ends.includes(undefined)) {
    found.push({
      code: "supersession_cycle",
      subject: "",
      line,
      message: "its replacements go round in a circle",
      fix: `${edit} and remove superseded_by`,
    });
  } else if (first !== undefined && second !== undefined) {
    const rivals = [...new Set(ends)].sort().join(" and ");
    const fix = `keep one, as with ${writeCommand(first)} --supersedes ${shellWord(second)}`;
    found.push({
      code: "rival_successors",
      subject: rivals,
      line,
      message: `${rivals} each claim to replace it`,
      fix,
    });
  }
  const successor = missingStamp(id, shelf, successors);
  if (successor !== undefined) {
    const message = `${successor} replaces it, and it does not say so`;
    found.push({
      code: "unstamped_supersession",
      subject: successor,
      line,
      message,
      fix: "lore check --fix",
    });
  }
  return found;
}

/** Nothing for a chain that has no end. */
function endOfChain(id: string, successors: Map<string, string[]>): string | undefined {
  const chain = new Set([id]);
  for (const page of chain) {
    const next = successors.get(page)?.[0];
    if (next === undefined) return page;
    chain.add(next);
  }
  return undefined;
}

function danglingLinks(text: string, shelf: Shelf, edit: string): Found[] {
  const dangles = ({ target }: { target: string }) => shelf.find(target) === undefined;
  // Only a page that seems to have one is parsed, to see whether the brackets are in code.
  const links = writtenLinks(text).some(dangles) ? findLinks(text).filter(dangles) : [];
  return links.slice(0, MOST_REPORTED_LINKS).map(({ target, start }) => ({
    code: "dangling_link",
    subject: target,
    line: lineNumberAt(text, start),
    message: `it links to [[${target}]], which is not a page`,
    fix: `write that page, or ${edit}`,
  }));
}
