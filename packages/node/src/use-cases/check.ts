import {
  failsStrictCheck,
  type ProblemCode,
  type Repointing,
  type Scope,
  type Stamping,
  worstFirst,
} from "@lore/core/internal";
import { type BranchReview, reviewBranch } from "../check/branch.ts";
import { type CodeChange, findCodeChanges } from "../check/code-changes.ts";
import { asReadInPlace } from "../check/in-place.ts";
import { Inspection, type Judged } from "../check/inspection.ts";
import { findProblems } from "../check/problems.ts";
import { finishSupersessions, followMoves } from "../check/repairs.ts";
import { pathWithin } from "../files/paths.ts";
import { readSettings } from "../settings/settings.ts";
import { findIncluded } from "../store/find-included.ts";
import { openHolderOfAll } from "../store/holder.ts";
import { includedPlaces } from "../store/included.ts";
import type { ScopeOptions } from "../store/open.ts";
import { requirePage } from "../store/require-page.ts";
import { reportStrays } from "../store/skipped.ts";

export interface CheckOptions extends ScopeOptions {
  /** Check only these pages, and show how their code changed. */
  slugs?: readonly string[] | undefined;
  /** Point sources at where their code has moved, and finish half-made supersessions. */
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
  /** The replaced pages that `fix` gave their missing stamp. */
  stamped: Stamping[];
  /** For the pages in `slugs`. */
  changes: CodeChange[];
  since: BranchReview | null;
}

/** Says what needs attention. It changes no page unless `fix` is set. */
export async function checkPages(options: CheckOptions = {}): Promise<CheckResult> {
  const { store, context, names } = await openHolderOfAll(options.slugs ?? [], options);
  const own = new Inspection(store, context);
  const parts: CheckResult[] = [];
  for (const [inspection, named] of names.length > 0 ? findNamed(names, own) : everything(own, options.scope))
    parts.push(await checkFolder(inspection, named, options));
  const all = <T>(of: (part: CheckResult) => T[] | undefined) => parts.flatMap((part) => of(part) ?? []);
  const base = parts[0]?.since?.base;
  return {
    pages: all(({ pages }) => pages),
    problems: worstFirst(all(({ problems }) => problems)),
    fixed: all(({ fixed }) => fixed),
    stamped: all(({ stamped }) => stamped),
    changes: all(({ changes }) => changes),
    since:
      base === undefined
        ? null
        : {
            base,
            added: all(({ since }) => since?.added),
            reversed: all(({ since }) => since?.reversed),
            undermined: all(({ since }) => since?.undermined),
          },
  };
}

function everything(own: Inspection, scope: Scope = "project"): Map<Inspection, string[]> {
  const { store, context } = own;
  const included = includedPlaces(store, readSettings(store.root, context), context)
    .filter((place) => place.scope === scope)
    .map((place) => new Inspection(store, context, place));
  return new Map([own, ...included].map((inspection) => [inspection, []]));
}

function findNamed(names: readonly string[], own: Inspection): Map<Inspection, string[]> {
  const { store, context, shelf } = own;
  const named = new Map<Inspection, string[]>();
  for (const name of names) {
    const included = shelf.find(name) === undefined ? findIncluded(name, "check", store, context) : undefined;
    const inspection = included
      ? ([...named.keys()].find(({ place }) => place.dir === included.place.dir) ??
        new Inspection(store, context, included.place))
      : own;
    const id = included?.key ?? requirePage(shelf, name, "check", store, context);
    named.set(inspection, [...new Set([...(named.get(inspection) ?? []), id])]);
  }
  return named;
}

/** Checks the named pages of a store or an included folder, or else all of them. */
async function checkFolder(opened: Inspection, named: string[], options: CheckOptions): Promise<CheckResult> {
  const { store, context, place } = opened;
  let inspection = opened;
  const ids = named.length > 0 ? named : inspection.ids;
  reportStrays(inspection.strays, context);
  let verdicts = await inspection.verdictsWithMoves(ids);
  const mayFix = options.fix && !place.inPlace;
  const fixed = mayFix ? await followMoves(verdicts, inspection) : [];
  const stamped = mayFix ? await finishSupersessions(ids, inspection) : [];
  if (fixed.length + stamped.length > 0) {
    inspection = new Inspection(store, context);
    verdicts = await inspection.verdictsWithMoves(ids);
  }

  const found = await findProblems(verdicts, inspection);
  const branch =
    options.since === undefined ? undefined : await reviewBranch(options.since, verdicts, found, inspection);
  const kept = branch?.introduced ?? found;
  const problems = (place.inPlace ? asReadInPlace(kept) : kept).map(
    ({ code, id: key, line, message, fix }): CheckProblem => {
      const { id, path } = inspection.identify(key);
      const severity = failsStrictCheck({ code }) ? "error" : "warning";
      return {
        code,
        severity,
        id,
        path: pathWithin(store.checkout?.root ?? store.root, path) ?? path,
        line,
        message,
        fix,
      };
    },
  );
  const changes: CodeChange[] = [];
  for (const id of named) changes.push(...(await findCodeChanges(id, inspection)));
  const pages = verdicts.map(({ id: key, ...verdict }) => {
    const { id, slug } = inspection.identify(key);
    return { id, slug, ...verdict };
  });
  return { pages, problems, fixed, stamped, changes, since: branch?.review ?? null };
}
