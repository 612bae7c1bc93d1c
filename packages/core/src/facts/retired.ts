import { sourceOf } from "./edit-facts.ts";
import { ADDED, BULLET, type Fact, topicPath } from "./facts.ts";

/** What the journal keeps of a fact that leaves `MEMORY.md`. */
export interface RetiredFact {
  text: string;
  topic: string;
  /** The day and turn of its comment. */
  added?: string | undefined;
  /** As it was written, where that has more than `text`: a comment of its own, or line breaks. */
  markdown?: string | undefined;
  /** The `queueMarks` entry of the staged fact that pushed it out. */
  flush?: string | undefined;
}

export function asRetired(file: string, fact: Fact): RetiredFact {
  const { text, headings, added } = fact;
  const source = sourceOf(file, fact).trimEnd().replaceAll("\r\n", "\n");
  return {
    text,
    topic: topicPath(headings),
    added: added && added.date + (added.turn > 1 ? `.${added.turn}` : ""),
    markdown: source.replace(BULLET, "").replace(ADDED, "").trim() === text ? undefined : source,
  };
}
