import { dirname, resolve } from "node:path";
import { LoreError } from "@lore/core";
import { type Context, realPath } from "@lore/node/internal";
import type { Addition } from "../additions.ts";
import { type Agent, FEATURES, type Feature } from "../agent.ts";
import { mentionsLore, type Presence, presenceOf, readData } from "../edit/apply-addition.ts";
import { Draft, type DraftFile } from "../edit/draft.ts";
import { type Fence, findFences } from "../edit/fences.ts";
import { valueAt } from "../edit/values.ts";
import { AGENTS } from "../registry.ts";
import { fileInUse, type Reader, readersIn } from "./instructions.ts";
import { currentProject, offerOf, type Project, siteOf } from "./site.ts";

/** What is connected, in the user's own files and in this project. It is read from the files, not from the record. */
export interface Survey {
  hasPlugin: boolean;
  files: FencedFile[];
  features: InstalledFeature[];
  /** The places of pagelore's MCP server. */
  oldServers: string[];
  /** Files that name lore, and that lore cannot make sense of. */
  refusals: LoreError[];
}

/** An instruction file with a fence of lore's or pagelore's. */
export interface FencedFile {
  path: string;
  project: Project;
  text: string;
  fences: Fence[];
  readers: Reader[];
  /** The readers that load another file in its place, which has no block. */
  hiddenFrom: Reader[];
}

export interface InstalledFeature {
  agent: Agent;
  feature: Feature;
  project: Project;
  /** The file of the first part that is there. */
  path: string;
  state: "whole" | "partial" | "outdated";
}

export function survey(context: Context): Survey {
  const draft = new Draft();
  const found: Survey = { files: [], features: [], oldServers: [], refusals: [], hasPlugin: false };
  const here = currentProject(context);
  // In the home folder, a project's paths are those of the user's own files.
  for (const project of here === realPath(context.userHome) ? [undefined] : [undefined, here]) {
    surveyFiles(found, draft, project, context);
    for (const agent of AGENTS) {
      found.hasPlugin ||= agent.hasPlugin?.(siteOf(agent, project, context)) ?? false;
      for (const feature of FEATURES) {
        const offer = offerOf(agent, feature, siteOf(agent, project, context));
        if ("files" in offer) continue;
        noteRefusal(found, () => surveyFeature(found, draft, { agent, feature, project }, offer.additions));
      }
    }
  }
  return found;
}

export function isConnected({ files, features, hasPlugin }: Survey): boolean {
  return (
    hasPlugin ||
    files.some(({ fences }) => fences.some(({ name }) => name === "block" || name === "notes")) ||
    features.some(({ feature }) => feature !== "permissions" && feature !== "skills")
  );
}

/** The file that a fence imports, if that is what it does. */
export function importOf({ body }: Fence, { path }: FencedFile, { userHome }: Context): string | undefined {
  const target = /^@(\S+)$/.exec(body)?.[1];
  return target?.startsWith("~/")
    ? resolve(userHome, target.slice(2))
    : target && resolve(dirname(path), target);
}

function surveyFiles(found: Survey, draft: Draft, project: Project, context: Context): void {
  const all = readersIn(project, context);
  const filesOf = ({ files }: Reader) => files.flatMap((name) => draft.find(name, project) ?? []);
  const hasBlock = (file: DraftFile | undefined) =>
    file && findFences(file).some(({ name }) => name === "block");
  for (const file of new Set(all.flatMap(filesOf))) {
    noteRefusal(found, () => {
      const fences = findFences(file);
      if (fences.length === 0) return;
      const readers = all.filter((reader) => filesOf(reader).includes(file));
      const hiddenFrom = readers.filter(
        (reader) => reader.readsOnlyFirst && hasBlock(file) && !hasBlock(fileInUse(draft, reader, project)),
      );
      found.files.push({ path: file.path, project, text: file.text ?? "", fences, readers, hiddenFrom });
    });
  }
}

function surveyFeature(
  found: Survey,
  draft: Draft,
  what: Omit<InstalledFeature, "path" | "state">,
  additions: Addition[],
): void {
  const parts = additions.filter((addition) => addition.kind === "file" || !addition.isBoilerplate);
  const states = parts.map((part): Presence => {
    const file = draft.find(part.path, what.project);
    if (!file || !mentionsLore(file)) return "absent";
    const old =
      part.kind === "member" &&
      what.feature === "mcp" &&
      valueAt(readData(file, part.path), part.at.with(-1, "project-memory"));
    if (old && !found.oldServers.includes(file.path)) found.oldServers.push(file.path);
    return presenceOf(file, part);
  });
  const path = parts[states.findIndex((state) => state === "present" || state === "outdated")]?.path;
  if (path === undefined) return;
  const isWhole = states.every((state) => state === "present");
  found.features.push({
    ...what,
    path,
    state: states.includes("outdated") ? "outdated" : isWhole ? "whole" : "partial",
  });
}

function noteRefusal({ refusals }: Survey, work: () => void): void {
  try {
    work();
  } catch (error) {
    if (!(error instanceof LoreError)) throw error;
    if (!refusals.some(({ message }) => message === error.message)) refusals.push(error);
  }
}
