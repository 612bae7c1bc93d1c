import type { Fact } from "./facts.ts";

const CONSTRAINT = /\b(?:must(?:n['’]t)?|never|always)\b|必须|禁止|绝不|务必/i;

/** Whether the wording makes it a rule. A word inside code, such as `--color=always`, does not. */
export function isConstraint(text: string): boolean {
  return CONSTRAINT.test(text.replace(/`[^`]*`/g, ""));
}

/** A pinned fact is seated first in the brief, and the cap never moves it to the journal. */
export function isPinned({ text, isUnderPinned }: Pick<Fact, "text" | "isUnderPinned">): boolean {
  return isUnderPinned || isConstraint(text);
}
