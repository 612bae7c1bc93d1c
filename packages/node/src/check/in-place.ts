import type { Problem, ProblemCode } from "@lore/core/internal";

const REVIEW = "read it against the code, then put today's date in its `verified` key";

/** lore does not change such a page, so no fix is a command of its own. `null` is a rule of the store's alone. */
const FIXES: Partial<Record<ProblemCode, string | null>> = {
  stub: null,
  unstamped_supersession: null,
  // A vault also links by alias, and to attachments.
  dangling_link: null,
  source_changed: REVIEW,
  commits_since_verified: REVIEW,
  secret: "revoke it, and take it out of the file; for a false alarm, put lore:allow-secret on that line",
};

/** The problems as they hold for pages that are read in place. */
export function asReadInPlace(problems: readonly Problem[]): Problem[] {
  return problems.flatMap((problem) => {
    const fix = FIXES[problem.code];
    return fix === null ? [] : { ...problem, fix: fix ?? "mend that line of the file" };
  });
}
