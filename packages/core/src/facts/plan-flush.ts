import { type ErrorCode, LoreError } from "../errors.ts";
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
  rules: FactRules & { isArchived(text: string): boolean },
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
  const present = new Set(facts.map(({ text }) => factKey(text)));
  const lastPresent = queue.findLastIndex(({ text }) => present.has(factKey(asBulletText(text))));
  for (const [at, staged] of queue.entries()) {
    const text = asBulletText(staged.text);
    // A long queue pushes its own first facts past the cap, and a repeated flush must not bring them back.
    if (at < lastPresent && !present.has(factKey(text)) && rules.isArchived(text)) {
      plan.known.push(staged);
      continue;
    }
    try {
      const { after, retired, fact, count } = planRemember(plan.after, staged, rules);
      Object.assign(plan, { after, count });
      plan.retired.push(...retired);
      plan.committed.push(fact);
    } catch (error) {
      if (!(error instanceof LoreError) || error.code === "unclosed_block") throw error;
      if (error.code === "duplicate_fact") plan.known.push(staged);
      else plan.rejected.push({ staged, code: error.code, reason: `${error.message}; ${error.fix}` });
    }
  }
  return plan;
}
