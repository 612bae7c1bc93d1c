import { LoreError } from "../errors.ts";
import { ADDED, BULLET, type Fact, parseFacts } from "../facts/facts.ts";
import { subjectOf } from "../facts/identity.ts";
import { isPinned, isRule } from "../facts/pins.ts";
import { checkedFact, checkedTopic } from "../facts/wording.ts";
import { headingText } from "../page/outline.ts";
import { splitLines } from "../text/lines.ts";
import type { Item, Original } from "./item.ts";

const INDEX_LINE = /^[*_]{0,2}\[[^[\]]*\]\((?![a-z]+:)[^()]*\.md\)[*_]{0,2}(?:$| ?[-–—:])/i;
const SAYS_NOTHING = /^(?:(?:project |auto )?memory(?: index)?|facts|pinned|general|[-*_=\s]*|<!-- -->)$/i;
const PRIVATE_KEY = /-----BEGIN [A-Z ]{0,30}PRIVATE KEY[\s\S]{0,10000}?-----END/g;

/** The facts of a `MEMORY.md`. Whatever else it says goes to the journal. */
export function readFactItems(file: Original): Item[] {
  const lines = splitLines(file.text);
  const facts = parseFacts(file.text);
  const keys = file.text.match(PRIVATE_KEY) ?? [];
  const first = new Map(facts.toReversed().map((fact) => [fact.key, fact]));
  const items = facts.flatMap((fact): Item[] => {
    const source = lines.slice(fact.line - 1, fact.endLine).join("\n");
    const topic = fact.headings.filter((heading) => !/^pinned$/i.test(heading)).join(" > ");
    // A blank line in a key makes its rest a paragraph, which alone looks like no secret.
    const around = keys.filter((key) => key.includes(lines[fact.line - 1]?.trim() ?? ""));
    const part = { file, line: fact.line, words: [source, fact.text, topic, ...around].join("\n") };
    const summary = (topic && `${topic}: `) + source.replace(BULLET, "").replace(ADDED, "").trim();
    const entry = { date: fact.added?.date ?? "", type: "log", summary, imported_from: file.origin };
    const asEntry: Item = { ...part, type: "entry", entry };
    // lore remembers the same words only once, so under a second topic they would lose it.
    const isSecond = subjectOf(first.get(fact.key) ?? fact) !== subjectOf(fact);
    if (isSecond || INDEX_LINE.test(fact.text) || /^\s*(?:```|~~~)/m.test(source) || !fits(fact, topic))
      return [asEntry];
    const pin = fact.isUnderPinned || (isPinned(fact) && !isRule({ text: fact.text, headings: [topic] }));
    const request = { text: fact.text, topic, pin };
    const hasComment = /<!--(?! -->)/.test(summary) && !fact.text.includes("<!--");
    return [{ ...part, type: "fact", request, added: fact.added?.date }, ...(hasComment ? [asEntry] : [])];
  });
  return [...items, ...readRest(file, lines, facts)];
}

function fits({ text }: Fact, topic: string): boolean {
  try {
    checkedFact(text);
    checkedTopic(topic);
    return true;
  } catch (error) {
    if (error instanceof LoreError) return false;
    throw error;
  }
}

/** Frontmatter, comments, a title, and headings with nothing under them. */
function readRest(file: Original, lines: readonly string[], facts: readonly Fact[]): Item[] {
  const topics = new Set(facts.flatMap(({ headings }) => headings));
  const rest = lines.map((line) => (topics.has(headingText(line)) || line.trim() === "" ? "" : line));
  for (const { line, endLine } of facts) rest.fill("", line - 1, endLine);
  if (rest.every((line) => SAYS_NOTHING.test(headingText(line)))) return [];
  const words = rest.filter(Boolean).join("\n");
  const entry = { date: "", type: "log", summary: `${file.name}: ${words}`, imported_from: file.origin };
  return [{ type: "entry", file, line: rest.findIndex(Boolean) + 1, words, entry }];
}
