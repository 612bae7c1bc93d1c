import { LoreError } from "@lore/core";
import { formatCount, LIMITS } from "@lore/core/internal";

export function checkRequest(wordings: readonly string[], touching: readonly string[], limit: number): void {
  if ((wordings.length === 0 && touching.length === 0) || touching.includes("")) {
    throw new LoreError(
      "usage",
      "a search needs words, or a path",
      'lore search "some words", or lore search --touching PATH',
    );
  }
  if ([...wordings, ...touching].join("").length > LIMITS.queryChars) {
    const message = `the query is over ${formatCount(LIMITS.queryChars)} characters`;
    throw new LoreError("text_too_long", message, "search for the few lines or words that matter");
  }
  if (!Number.isInteger(limit) || limit < 1) {
    throw new LoreError("usage", "the limit must be a whole number, 1 or more", "lore search -k 10 …");
  }
}
