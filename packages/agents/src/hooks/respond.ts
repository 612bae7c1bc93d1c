import { resolve } from "node:path";
import type { LoreOptions, Scope } from "@lore/node";
import {
  bookmark,
  briefOf,
  hasRecordedSince,
  Marks,
  openForReading,
  pathWithin,
  type Reading,
  realPath,
  recallPages,
  spellingsOf,
} from "@lore/node/internal";
import type { HookInput } from "./dialect.ts";
import { LONGEST_MESSAGE, NUDGE, pagesForEdit, pagesForPrompt } from "./messages.ts";

const CHARS_PER_TOKEN = 4;
const MOST_FILES = 100;

interface Conversation {
  reading: Reading;
  marks: Marks;
  /** The marks of what the model has been told, which a compaction makes it forget. */
  told: Marks;
}

/** What the model should be told at an event, if anything. */
export async function respond(
  input: HookInput,
  options: LoreOptions & { scope?: Scope | undefined },
): Promise<string | undefined> {
  const cwd = input.cwd ?? options.cwd;
  // The log then files the hook's records with those of the agent's own commands.
  const env = { ...(options.env ?? process.env), ...(input.session && { LORE_SESSION_ID: input.session }) };
  const reading = await openForReading({ ...options, cwd, env });
  if (!reading.settings.enabled) return undefined;
  const marks = Marks.of(input.session, reading.root, reading.context);
  marks.set("bookmark", bookmark(reading));
  return (await handle(input, { reading, marks, told: marks.within("told") })) || undefined;
}

async function handle(input: HookInput, conversation: Conversation): Promise<string> {
  const { reading, told } = conversation;
  switch (input.event) {
    case "start":
      if (isRepeat(input, conversation)) return "";
      if (!input.isResumed) told.clear();
      return brief(reading, LONGEST_MESSAGE);
    case "compact":
      told.clear();
      told.within("owed").set("brief");
      return "";
    case "prompt":
      return withOwedBrief(await onPrompt(input.prompt ?? "", conversation), conversation);
    case "edit":
      return withOwedBrief(await onEdit(input.files ?? [], conversation), conversation);
    case "stop":
      return onStop(input, conversation);
  }
}

/** An agent may have lore's hooks from two places. The one that runs first gives this conversation its briefs. */
function isRepeat({ registration }: HookInput, { marks }: Conversation): boolean {
  if (!registration) return false;
  const mark = `briefed ${registration.agent}`;
  return !marks.set(mark, registration.name) && marks.read(mark) !== registration.name;
}

async function brief(reading: Reading, room: number): Promise<string> {
  const budget = Math.min(reading.settings.maxMemoryTokens, Math.floor(room / CHARS_PER_TOKEN));
  return reading.places.length > 0 && budget > 0 ? (await briefOf(reading, { budget })).text : "";
}

async function withOwedBrief(text: string, { reading, told }: Conversation): Promise<string> {
  const owed = told.within("owed");
  if (owed.read("brief") === undefined) return text;
  owed.clear();
  return (await brief(reading, LONGEST_MESSAGE - text.length)) + text;
}

async function onPrompt(prompt: string, { reading, told }: Conversation): Promise<string> {
  // Some agents send the nudge back as a prompt.
  if (prompt.trim() === "" || prompt.includes(NUDGE)) return "";
  const pages = await recallPages({ prompt }, reading, (id) => told.set(`prompt ${id}`));
  return pagesForPrompt(pages, reading.context.cwd);
}

async function onEdit(typed: readonly string[], { reading, marks, told }: Conversation): Promise<string> {
  const { context, places } = reading;
  const paths = typed.slice(0, MOST_FILES).map((path) => resolve(context.cwd, path.replaceAll("\\", "/")));
  const isMemory = (path: string) =>
    places.some(({ dir, inPlace }) => (!inPlace || path.endsWith(".md")) && pathWithin(dir, realPath(path)));
  if (paths.some(isMemory)) marks.set("recorded");
  const files = paths
    .filter((path) => !isMemory(path))
    .flatMap((path) => spellingsOf(path, reading, context)[0]?.stored ?? []);
  // A conversation that is kept to the global scope has no project memory to be reminded of.
  if (files.length === 0 || reading.store?.scope === "global") return "";
  marks.set("edited");
  const pages = await recallPages({ files }, reading, (id) => told.set(`edit ${id}`));
  return pagesForEdit(pages, files, context.cwd);
}

function onStop({ isLooping, session }: HookInput, { reading, marks }: Conversation): string {
  // This event has the least to do.
  marks.sweepOthers();
  if (isLooping || marks.read("edited") === undefined || marks.read("recorded") !== undefined) return "";
  if (hasRecordedSince(marks.read("bookmark") ?? "", session, reading)) return "";
  // The mark is read back, since a nudge that cannot be remembered would come at every stop.
  return marks.set("nudged") && marks.read("nudged") !== undefined ? NUDGE : "";
}
