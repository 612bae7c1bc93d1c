import { findConflict } from "../../page/conflict.ts";
import { findFrontmatter } from "../../page/frontmatter.ts";
import { readValues } from "../../page/frontmatter-values.ts";
import { type Page, parsePage } from "../../page/page.ts";
import { countChars, MIN_BODY_CHARS, slugOf } from "../../page/rules.ts";
import { lineNumberAt } from "../../text/lines.ts";
import { detectLanguage } from "../terms/detect-language.ts";
import { hasCyrillic, type Language } from "../terms/stemmers.ts";
import { FLAG } from "./format.ts";

/** A page as the indexer takes it. */
export interface Document extends Omit<Page, "created" | "format"> {
  id: string;
  /** Other frontmatter that is there to be found. */
  description: string[];
  /** The line of the file on which the body starts. */
  firstLine: number;
  flags: number;
  /** The language of its Latin-script words first, then Russian if it has Cyrillic ones. */
  languages: Language[];
}

const DESCRIBING_KEYS = ["name", "description", "summary", "symptoms", "keywords", "aliases", "applies_when"];

export function readDocument(id: string, text: string, options: { lengthFloor: boolean }): Document {
  const page = parsePage(text);
  const tooShort = options.lengthFloor && countChars(page.body) < MIN_BODY_CHARS;
  return {
    ...page,
    id,
    title: page.title || slugOf(id),
    description: describe(text),
    firstLine: lineNumberAt(text, text.length - page.body.length),
    flags: (tooShort ? FLAG.tooShort : 0) | (findConflict(text) === undefined ? 0 : FLAG.conflicted),
    languages: languagesOf(`${page.title} ${id} ${page.tags.join(" ")}`, page.body),
  };
}

/** A document that says nothing, for text that does not come from a page's file. */
export const BLANK_DOCUMENT: Document = {
  ...parsePage(""),
  id: "",
  description: [],
  firstLine: 1,
  flags: 0,
  languages: ["en"],
};

export function languagesOf(head: string, body: string): Language[] {
  const latin = detectLanguage(`${head} ${body.slice(0, 2000)}`);
  return hasCyrillic(head) || hasCyrillic(body) ? [latin, "ru"] : [latin];
}

function describe(text: string): string[] {
  const entries = findFrontmatter(text)?.entries.filter(({ key }) => DESCRIBING_KEYS.includes(key)) ?? [];
  return entries.flatMap((entry) => readValues(text, entry));
}
