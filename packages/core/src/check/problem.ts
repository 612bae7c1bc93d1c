import { compareText } from "../text/compare.ts";
/** Worst first. */
export const PROBLEM_CODES = [
  "secret",
  "conflict_markers",
  "over_limit",
  "source_gone",
  "source_changed",
  "source_moved",
  "rival_successors",
  "supersession_cycle",
  "dangling_supersession",
  "dangling_link",
  "stub",
  "unstamped_supersession",
  "commits_since_verified",
] as const;

export type ProblemCode = (typeof PROBLEM_CODES)[number];

export interface Problem {
  code: ProblemCode;
  /** The page's id. */
  id: string;
  /** What in the page it is about, such as a source or a link. With the code and id, it tells problems apart. */
  subject: string;
  line: number;
  message: string;
  fix: string;
}

/** Code changes all the time, and most changes leave a page true. So they alone do not fail a strict check, and nor does a stamp that search does without. */
export function failsStrictCheck({ code }: Pick<Problem, "code">): boolean {
  return code !== "source_changed" && code !== "commits_since_verified" && code !== "unstamped_supersession";
}

export function worstFirst(problems: readonly Problem[]): Problem[] {
  const rank = ({ code }: Problem) => PROBLEM_CODES.indexOf(code);
  return problems.toSorted((a, b) => rank(a) - rank(b) || compareText(a.id, b.id) || a.line - b.line);
}

export function keyOfProblem({ code, id, subject }: Problem): string {
  return JSON.stringify([code, id, subject]);
}
