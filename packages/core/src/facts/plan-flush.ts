import { type ErrorCode, LoreError } from "../errors.ts";
import { shortHash } from "../text/short-hash.ts";
import { refuseConflict } from "./edit-facts.ts";
import { type Fact, factKey, parseFacts } from "./facts.ts";
import { type FactRules, type FactsPlan, planRemember } from "./plan-remember.ts";
import type { StagedFact } from "./queue.ts";
import { asBulletText } from "./wording.ts";

export interface Rejection {
  staged: StagedFact;
  code: ErrorCode;
  reason: string;
}

export interface FlushPlan extends FactsPlan {
  committed: Fact[];
  /** The facts that were there already, as after a flush that was cut short. */
  known: StagedFact[];
  rejected: Rejection[];
  count: number;
}

/** A fault of the file is thrown and not held against a fact, so the queue waits until the file is mended. */
export function planFlush(
  file: string,
  queue: readonly StagedFact[],
  rules: FactRules & { flushesThatArchived(text: string): string[] },
): FlushPlan {
  refuseConflict(file);
  const facts = parseFacts(file);
  const plan: FlushPlan = {
    after: file,
    retired: [],
    committed: [],
    known: [],
    rejected: [],
    count: facts.length,
  };
  const present = new Set(facts.map(({ key }) => key));
  const lastPresent = queue.findLastIndex(({ text }) => present.has(factKey(asBulletText(text))));
  const marks = queueMarks(queue);
  for (const [at, staged] of queue.entries()) {
    const text = asBulletText(staged.text);
    // A long queue pushes its own first facts past the cap, and a repeated flush must not bring them back.
    const isGone = at < lastPresent && !present.has(factKey(text));
    if (isGone && rules.flushesThatArchived(text).some((mark) => marks.includes(mark, at))) {
      plan.known.push(staged);
      continue;
    }
    try {
      const { after, retired, fact, count } = planRemember(plan.after, staged, rules);
      Object.assign(plan, { after, count });
      plan.retired.push(...retired.map((each) => ({ ...each, flush: marks[at] })));
      plan.committed.push(fact);
    } catch (error) {
      if (!(error instanceof LoreError) || error.code === "unclosed_block") throw error;
      if (error.code === "duplicate_fact") plan.known.push(staged);
      else plan.rejected.push({ staged, code: error.code, reason: `${error.message}; ${error.fix}` });
    }
  }
  return plan;
}

/** Each stands for the queue up to one fact, so it tells this flush from any other, whatever is staged later. */
function queueMarks(queue: readonly StagedFact[]): string[] {
  let mark = "";
  return queue.map(({ ts, text }) => {
    mark = shortHash(`${mark} ${ts} ${text}`);
    return mark;
  });
}
