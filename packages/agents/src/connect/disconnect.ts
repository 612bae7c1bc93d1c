import { dirname, join } from "node:path";
import type { Scope } from "@lore/node";
import { type Context, foldersUpTo, pathWithin, planGitRemoval } from "@lore/node/internal";
import { type Addition, type Entry, OWN_MARK } from "../additions.ts";
import { FEATURES } from "../agent.ts";
import { blockPath } from "../block/home-file.ts";
import { mentionsLore, presenceOf, readData, removeEntry } from "../edit/apply-addition.ts";
import { Draft, type DraftFile, revise } from "../edit/draft.ts";
import { removeFences } from "../edit/fences.ts";
import { AGENTS } from "../registry.ts";
import { FEATURE_NAMES } from "./connect.ts";
import type { Plan } from "./plan.ts";
import { type InstallRecord, readRecord } from "./record.ts";
import { currentProject, offerOf, type Project, siteOf } from "./site.ts";

/** Takes out what init added: in this project, in the user's own files, or without a scope everywhere. */
export function planDisconnection(scope: Scope | undefined, context: Context): Plan {
  const record = readRecord(context);
  const here = currentProject(context);
  const isCovered = (project: Project) =>
    scope === undefined || project === (scope === "project" ? here : undefined);
  const projects = [...new Set([here, ...record.projects])].filter(isCovered);
  const draft = new Draft();
  const remover = new Remover(draft, record);

  for (const [path, { project, entries }] of Object.entries(record.files))
    if (isCovered(project)) remover.removeRecorded(path, project, entries);
  for (const project of [undefined, ...projects].filter(isCovered))
    remover.removeRecognised(project, context);
  const block = isCovered(undefined) ? draft.find(blockPath(context), undefined) : undefined;
  if (block) revise(block, undefined, "lore's copy of the instruction block");
  for (const file of draft.changed)
    if (file.text === "" && !record.files[file.path]?.existed) file.text = undefined;

  const files = Object.entries(record.files).filter(([, { project }]) => !isCovered(project));
  const isInUse = (folder: string) => files.some(([path]) => pathWithin(folder, path));
  const unrecorded = draft.changed.filter(({ path, text }) => text === undefined && !record.files[path]);
  return {
    draft,
    steps: planGitRemoval(projects, context),
    vacated: [...record.folders.filter((folder) => !isInUse(folder)), ...unrecorded.flatMap(foldersOnlyFor)],
    record: {
      projects: record.projects.filter((project) => !isCovered(project)),
      folders: record.folders.filter(isInUse),
      files: Object.fromEntries(files),
    },
  };
}

/** Git keeps no empty folder, so in a clone these came with the file. */
function foldersOnlyFor({ path, project }: DraftFile): string[] {
  return project === undefined ? [] : foldersUpTo(dirname(path), project).slice(0, -1);
}

class Remover {
  constructor(
    private readonly draft: Draft,
    private readonly record: InstallRecord,
  ) {}

  removeRecorded(path: string, project: Project, entries: Entry[]): void {
    const file = this.draft.find(path, project);
    if (!file) return;
    if (entries.length > 0) this.removeEntries(file, entries, "lore's entries", true);
    else if (file.text?.includes(OWN_MARK)) revise(file, undefined, "lore's own file");
    else this.removeFences(file);
  }

  /** A teammate's clone has lore's entries, and no record of them. */
  removeRecognised(project: Project, context: Context): void {
    if (project !== undefined) this.removeFences(this.draft.find(join(project, "AGENTS.md"), project));
    for (const agent of AGENTS) {
      for (const feature of FEATURES) {
        const offer = offerOf(agent, feature, siteOf(agent, project, context));
        if ("files" in offer)
          for (const path of offer.files) this.removeFences(this.draft.find(path, project));
        // One permission may well have been granted by hand, but not the whole set.
        else if (feature !== "permissions" || offer.additions.every((one) => this.isThere(one, project)))
          this.removeAdditions(offer.additions, project, FEATURE_NAMES[feature]);
      }
    }
  }

  private removeAdditions(additions: Addition[], project: Project, purpose: string): void {
    for (const path of new Set(additions.map((addition) => addition.path))) {
      const file = this.draft.find(path, project);
      const own = additions.filter((addition) => addition.path === path && this.isThere(addition, project));
      const entries = own.filter((addition) => addition.kind !== "file");
      if (!file || own.length === 0) continue;
      if (entries.length === 0) revise(file, undefined, purpose);
      else if (entries.some(({ isBoilerplate }) => !isBoilerplate))
        this.removeEntries(file, entries, purpose, false);
    }
  }

  private removeEntries(file: DraftFile, entries: Entry[], purpose: string, isRecorded: boolean): void {
    const { hollows = {}, existed = false } = this.record.files[file.path] ?? {};
    for (const entry of entries.filter(({ isBoilerplate }) => !isBoilerplate))
      removeEntry(file, entry, hollows, purpose);
    for (const entry of entries.filter(({ isBoilerplate }) => isBoilerplate)) {
      const isAlone = Object.keys(Object(readData(file, entry.path))).length === 1;
      if (existed ? isRecorded : isAlone) removeEntry(file, entry, hollows, purpose);
    }
  }

  private removeFences(file: DraftFile | undefined): void {
    if (file?.text?.includes("<!-- lore:"))
      revise(file, removeFences(file, ["block", "link", "notes"]), "the instruction block");
  }

  /** A file that is broken stops the run only if it may have something of lore's. */
  private isThere(addition: Addition, project: Project): boolean {
    const file = this.draft.find(addition.path, project);
    if (!file || !mentionsLore(file)) return false;
    return ["present", "outdated"].includes(presenceOf(file, addition));
  }
}
