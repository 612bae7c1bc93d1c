import { RULES, type Rule } from "./rules.ts";

/** A likely secret. From `start` to `end` is the part that must not be shown. */
export interface SecretMatch {
  kind: string;
  /** The text just before `start`, which says what it is and gives nothing away. */
  lead: string;
  start: number;
  end: number;
}

const LOOK_BACK = 80;

/** Returns a function that finds the rules' matches, in the order of the rules. They may overlap. */
export function matcherOf(rules: readonly Rule[]): (text: string) => SecretMatch[] {
  // Most texts have no lead at all, and then this is the only expression to be compiled.
  let anyLead: RegExp | undefined;
  let patterns: [Rule, RegExp][] | undefined;
  return (text) => {
    anyLead ??= new RegExp(rules.map(({ lead }) => lead).join("|"), "i");
    if (!anyLead.test(text)) return [];
    patterns ??= rules.map((rule) => [
      rule,
      new RegExp(`(${rule.lead})(${rule.rest})`, rule.ignoresCase ? "gi" : "g"),
    ]);
    return patterns.flatMap(([rule, pattern]) => matchRule(rule, pattern, text));
  };
}

export const matchSecrets = /* @__PURE__ */ matcherOf(RULES);

function matchRule({ kind, isSecret }: Rule, pattern: RegExp, text: string): SecretMatch[] {
  const matches: SecretMatch[] = [];
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
    const [, lead = "", rest = ""] = match;
    const before = text.slice(Math.max(0, match.index - LOOK_BACK), match.index);
    if (isSecret(rest, lead, before.slice(before.lastIndexOf("\n") + 1)))
      matches.push({ kind, lead, start: match.index + lead.length, end: pattern.lastIndex });
  }
  return matches;
}
