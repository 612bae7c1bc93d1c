import { Fields } from "../page/fields.ts";
import type { Page } from "../page/page.ts";
import { MARKDOWN_FILE } from "../page/reference.ts";
import { KINDS, slugOf } from "../page/rules.ts";
import type { Original } from "./item.ts";

const KIND_WORDS = {
  decision: /decision|\badrs?\b|feedback|convention/i,
  bug: /bug|error|issue|failure|pitfall|gotcha|incident|troubleshoot|post-?mortem/i,
  howto: /how[-_ ]?to|guide|workflow|procedure|runbook|playbook|recipe|tutorial|practice/i,
};

/** A page of lore's or pagelore's, which needs no translating. */
export function isOwnPage(text: string): boolean {
  const fields = new Fields(text, { ownKeysOnly: true });
  return fields.line("title") !== "" && KINDS.some((kind) => kind === fields.line("kind"));
}

export function kindOf({ kind }: Page): string {
  return Object.entries(KIND_WORDS).find(([, words]) => words.test(kind))?.[0] ?? "concept";
}

export function titleOf({ title }: Page, { name }: Original): string {
  return (title || slugOf(stemOf(name))).replace(/[\p{Cc}\u2028\u2029\uFEFF\uFFFE\uFFFF]/gu, " ");
}

export function stemOf(name: string): string {
  return name.replace(MARKDOWN_FILE, "");
}
