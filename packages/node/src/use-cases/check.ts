import {
  failsStrictCheck,
  findConflict,
  PAGE_FORMAT,
  type ProblemCode,
  planRepoint,
  type Repointing,
  scopedId,
  slugOf,
} from "@lore/core/internal";
import { type BranchReview, reviewBranch } from "../check/branch.ts";
import { type CodeChange, findCodeChanges } from "../check/code-changes.ts";
import { Inspection, type Judged } from "../check/inspection.ts";
import { findProblems } from "../check/problems.ts";
import { pathWithin } from "../files/paths.ts";
import { logEvent } from "../log/log.ts";
import { openHolderOfAll } from "../store/holder.ts";
import type { ScopeOptions } from "../store/open.ts";
import { requirePage } from "../store/require-page.ts";
import { reportStrays } from "../store/skipped.ts";
import { pagePath } from "../store/store.ts";
import { transact } from "../store/transaction.ts";

export interface CheckOptions extends ScopeOptions {
  /** Check only these pages, and show how their code changed. */
  slugs?: readonly string[] | undefined;
  /** Point sources at where their code has moved. */
  fix?: boolean | undefined;
  /** A git ref. Report only what the branch has introduced since it left that. */
  since?: string | undefined;
}

export interface CheckProblem {
  code: ProblemCode;
  /** An `error` fails `--strict`. */
  severity: "error" | "warning";
  id: string;
  /** From the repository's root, where the page lies in one. */
  path: string;
  line: number;
  message: string;
  fix: string;
}

export interface CheckResult {
  pages: (Judged & { slug: string })[];
  /** Worst first. */
  problems: CheckProblem[];
  /** The sources that `fix` repointed. */
  fixed: Repointing[];
  /** For the pages in `slugs`. */
  changes: CodeChange[];
  since: BranchReview | null;
}

/** Says what needs attention. It changes no page unless `fix` is set. */
export async function checkPages(options: CheckOptions = {}): Promise<CheckResult> {
  const { store, context, names } = await openHolderOfAll(options.slugs ?? [], options);
  let inspection = new Inspection(store, context);
  const named = [
    ...new Set(names.map((slug) => requirePage(inspection.shelf, slug, "check", store, context))),
  ];
  const ids = named.length > 0 ? named : inspection.ids;
  reportStrays(inspection.strays, context);
  let verdicts = await inspection.verdictsWithMoves(ids);
  const fixed = options.fix ? await followMoves(verdicts, inspection) : [];
  if (fixed.length > 0) {
    inspection = new Inspection(store, context);
    verdicts = await inspection.verdictsWithMoves(ids);
  }

  const found = await findProblems(verdicts, inspection);
  const branch =
    options.since === undefined ? undefined : await reviewBranch(options.since, verdicts, found, inspection);
  const problems = (branch?.introduced ?? found).map(({ code, id, line, message, fix }): CheckProblem => {
    const path = pathWithin(store.checkout?.root ?? store.root, pagePath(store, id)) ?? pagePath(store, id);
    return {
      code,
      severity: failsStrictCheck({ code }) ? "error" : "warning",
      id: scopedId(store.scope, id),
      path,
      line,
      message,
      fix,
    };
  });
  const changes: CodeChange[] = [];
  for (const id of named) changes.push(...(await findCodeChanges(id, inspection)));
  const pages = verdicts.map(({ id, ...verdict }) => ({
    id: scopedId(store.scope, id),
    slug: slugOf(id),
    ...verdict,
  }));
  return { pages, problems, fixed, changes, since: branch?.review ?? null };
}

/** A page that cannot be rewritten is passed over, and its problem stays in the list. */
async function followMoves(
  verdicts: Judged[],
  { store, context, judge, shelf }: Inspection,
): Promise<Repointing[]> {
  const ids = verdicts
    .filter(({ citations }) => citations.some(({ movedTo }) => movedTo !== undefined))
    .map(({ id }) => id)
    .filter((id) => findConflict(shelf.text(id) ?? "") === undefined && shelf.page(id).format <= PAGE_FORMAT);
  if (ids.length === 0) return [];
  const codebase = await judge.codebase();
  const { moved } = await transact(store, context, {
    archived: true,
    plan: (now) => planRepoint(now, ids, codebase, judge.moves.placeOf),
  });
  logEvent(store, context, "repoint", { slugs: ids });
  return moved;
}
