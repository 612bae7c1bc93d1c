import { accessSync, constants, mkdirSync, rmdirSync, rmSync } from "node:fs";
import { dirname } from "node:path";
import { LoreError } from "@lore/core";
import {
  attempt,
  type Context,
  encode,
  entryAt,
  foldersUpTo,
  lockFile,
  replaceFile,
  StagedFile,
  type Step,
  systemCode,
} from "@lore/node/internal";
import type { Draft } from "../edit/draft.ts";
import { type Change, changeOf } from "./change.ts";
import { type InstallRecord, readRecord, recordPath } from "./record.ts";

/** All that a run will do. The preview, `--print` and the run itself are all read from this. */
export interface Plan {
  draft: Draft;
  /** The record as it will be. */
  record: InstallRecord;
  /** Changes that git makes. */
  steps?: Step[];
  /** Folders to delete if they end up empty. */
  vacated?: string[];
}

export interface Outcome {
  changes: Change[];
  notes: string[];
}

/** Plans once so that a refusal leaves no trace, and again under the lock that keeps two runs apart. */
export async function carryOut(makePlan: () => Plan, context: Context, dryRun = false): Promise<Outcome> {
  const preview = makePlan();
  const isIdle =
    preview.draft.changed.length === 0 && !preview.steps?.length && !changesRecord(preview, context);
  if (dryRun || isIdle) return outcomeOf(preview);
  try {
    mkdirSync(context.loreHome, { recursive: true });
    const lock = await lockFile(recordPath(context), context);
    try {
      const plan = makePlan();
      apply(plan, context);
      return outcomeOf(plan);
    } finally {
      lock.release();
      attempt(() => rmdirSync(context.loreHome));
    }
  } catch (error) {
    if (!systemCode(error)) throw error;
    const message = `a file cannot be written: ${(error as Error).message}`;
    throw new LoreError("file_unusable", message, "check its permissions and the disk, then run this again");
  }
}

/** The record after these additions. */
export function recordAdditions(draft: Draft, project: string | undefined, context: Context): InstallRecord {
  const { projects, folders, files } = readRecord(context);
  for (const file of draft.changed) {
    const earlier = file.before === undefined ? undefined : files[file.path];
    // A clone's file that names lore may well have been created by a teammate's init.
    const existed = file.before !== undefined && !(file.project && file.before.includes("lore"));
    files[file.path] = {
      project: file.project,
      existed: earlier?.existed ?? existed,
      hollows: { ...earlier?.hollows, ...file.hollows },
      entries: [...(earlier?.entries ?? []), ...file.added],
    };
  }
  return {
    projects: [...new Set([...projects, ...(project === undefined ? [] : [project])])],
    folders: [...new Set([...folders, ...missingFolders(draft)])],
    files,
  };
}

/** Every file is staged before any is replaced, so that one which cannot be written stops them all. */
function apply(plan: Plan, context: Context): void {
  const { draft, record, steps = [], vacated = [] } = plan;
  const created = missingFolders(draft);
  const staged: StagedFile[] = [];
  try {
    for (const { path, before, text, encoding } of draft.changed) {
      if (before !== undefined) accessSync(path, constants.W_OK);
      if (text === undefined) continue;
      mkdirSync(dirname(path), { recursive: true });
      const mode = entryAt(path)?.mode;
      staged.push(new StagedFile(path, mode === undefined ? undefined : mode & 0o7777));
      staged.at(-1)?.write(encode(text, encoding), { durable: true });
    }
    for (const file of staged) file.commit();
    for (const { path, text } of draft.changed) if (text === undefined) rmSync(path);
    for (const step of steps) step.apply();
    if (record.projects.length + Object.keys(record.files).length === 0)
      rmSync(recordPath(context), { force: true });
    else replaceFile(recordPath(context), `${JSON.stringify(record)}\n`, 0o600);
  } finally {
    for (const file of staged) file.discard();
    for (const folder of [...created, ...vacated].sort().reverse()) attempt(() => rmdirSync(folder));
  }
}

function missingFolders({ changed }: Draft): string[] {
  return changed.flatMap(({ path }) => foldersUpTo(dirname(path)).filter((folder) => !entryAt(folder)));
}

function changesRecord({ record }: Plan, context: Context): boolean {
  return JSON.stringify(record) !== JSON.stringify(readRecord(context));
}

function outcomeOf({ draft, steps = [] }: Plan): Outcome {
  const changes = [
    ...draft.changed.map(changeOf),
    ...steps.map(({ action, path, detail }) => ({ action, path, detail })),
  ];
  return { changes, notes: [...draft.notes] };
}
