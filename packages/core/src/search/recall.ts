import type { Setting } from "./rank/match-wording.ts";
import { type RankedPage, rankPages } from "./rank/rank.ts";

/** About one rare word in a title, or two in the text. */
const LEAST_EVIDENCE = 2;
/** Beside a page that matches far better, a weak one is noise. */
const LEAST_SHARE_OF_BEST = 0.5;
/** A longer prompt is mostly pasted text, and its request stands at one of its ends. */
const PROMPT_END_CHARS = 600;

/** The pages that are worth naming to an agent that did not ask. A replaced page follows its replacement. */
export function recallByPrompt(prompt: string, limit: number, setting: Setting): RankedPage[] {
  const wording =
    prompt.length > 2 * PROMPT_END_CHARS
      ? `${prompt.slice(0, PROMPT_END_CHARS)}\n${prompt.slice(-PROMPT_END_CHARS)}`
      : prompt;
  const { pages } = rankPages({ wordings: [wording], limit }, setting);
  const best = Math.max(0, ...pages.map(({ evidence }) => evidence));
  const least = Math.max(LEAST_EVIDENCE, best * LEAST_SHARE_OF_BEST);
  return pages.filter(({ evidence }) => evidence >= least);
}
