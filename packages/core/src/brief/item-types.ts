import type { Fact } from "../facts/facts.ts";
import { isRule } from "../facts/pins.ts";

/** Shortest first. */
export const FORMS = ["pointer", "abridged", "full"] as const;
export type Form = (typeof FORMS)[number];

/** `worth` is that of the full text, and only its ratios matter. Half a rule or half a recipe misleads. */
export const ITEM_TYPES = {
  constraint: { worth: 100, minimum: "full" },
  procedure: { worth: 60, minimum: "full" },
  plan: { worth: 60, minimum: "abridged" },
  pitfall: { worth: 55, minimum: "abridged" },
  decision: { worth: 50, minimum: "abridged" },
  preference: { worth: 40, minimum: "pointer" },
  evidence: { worth: 35, minimum: "pointer" },
} as const satisfies Record<string, { worth: number; minimum: Form }>;
export type ItemType = keyof typeof ITEM_TYPES;

/** The first that matches wins. */
const CUES: [ItemType, RegExp][] = [
  ["decision", /\b(?:decided|decisions?|chose|chosen|agreed|settled on|switched to|adopted)\b|决定/i],
  ["plan", /\b(?:plans?|planned|planning|todo|roadmap|next steps?|in progress|goals?)\b|计划/i],
  ["pitfall", /\b(?:pitfalls?|gotchas?|beware|bugs?|flaky|breaks|fails|crashes|hangs|workarounds?)\b|注意/i],
  ["preference", /\b(?:prefers?|preferred|preferences?|likes|dislikes|style|conventions?)\b|偏好|喜欢/i],
  ["procedure", /\b(?:run|build|tests?|testing|deploy|install|release|commands?|how to|setup)\b|运行|步骤/i],
];

/** For a journal entry's type, and a page's kind. */
const BY_LABEL = new Map<string, ItemType>([
  ["decision", "decision"],
  ["pitfall", "pitfall"],
  ["bug", "pitfall"],
  ["howto", "procedure"],
  ["plan", "plan"],
]);

export function typeOfFact({ text, topic, headings }: Fact): ItemType {
  if (isRule({ text, headings })) return "constraint";
  return cuedType(text) ?? cuedType(topic) ?? "evidence";
}

export function typeOfLabel(label: string): ItemType {
  return BY_LABEL.get(label.toLowerCase()) ?? "evidence";
}

function cuedType(text: string): ItemType | undefined {
  return CUES.find(([, cue]) => cue.test(text))?.[0];
}
