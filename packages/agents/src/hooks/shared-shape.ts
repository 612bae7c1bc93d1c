import type { Dialect, HookEvent, HookInput, Payload } from "./dialect.ts";

/** Some agents ignore matchers, and call the hook for every tool. */
const EDIT_TOOL = /edit|write|patch|replace|create|insert/i;
const PATH_KEYS = ["file_path", "filePath", "notebook_path", "path"];
const PATCH_KEYS = ["command", "patchText", "input", "patch"];
const PATCHED_FILE = /^\*\*\* (?:(?:Update|Add|Delete) File|Move to): (.+?)\r?$/gm;

type EventNames = Record<"start" | "prompt" | "edit", string>;

export const CLAUDE_EVENTS: EventNames = {
  start: "SessionStart",
  prompt: "UserPromptSubmit",
  edit: "PostToolUse",
};

/** The shape that Claude Code set, and that others copy with their own names for the events. */
export function sharedDialect(names: EventNames): Dialect {
  return {
    read: readSharedShape,
    hears: ["start", "prompt", "edit", "stop"],
    answer(event, text, payload) {
      if (event === "stop" || event === "compact") return JSON.stringify({ decision: "block", reason: text });
      // An answer under another event's name is discarded, and a user may run `edit` before the tool.
      const isEarly = event === "edit" && payload.hook_event_name === "PreToolUse";
      const hookEventName = isEarly ? "PreToolUse" : names[event];
      return JSON.stringify({ hookSpecificOutput: { hookEventName, additionalContext: text } });
    },
  };
}

export function readSharedShape(event: HookEvent, payload: Payload): HookInput {
  return {
    event,
    session: textOf(payload.session_id) ?? textOf(payload.sessionId),
    cwd: textOf(payload.cwd),
    prompt: textOf(payload.prompt),
    files: EDIT_TOOL.test(textOf(payload.tool_name) ?? "edit") ? editedFiles(payload.tool_input) : [],
    isResumed: payload.source === "resume",
    isLooping: Boolean(payload.stop_hook_active) || Number(payload.loop_count) > 0,
  };
}

export function textOf(value: unknown): string | undefined {
  return typeof value === "string" && value !== "" ? value : undefined;
}

/** A patch tool has no key for the path, and may change several files. */
function editedFiles(toolInput: unknown): string[] {
  const input: Payload = Object(toolInput);
  const patch = PATCH_KEYS.flatMap((key) => input[key])
    .filter(textOf)
    .join("\n");
  return [
    ...PATH_KEYS.flatMap((key) => textOf(input[key]) ?? []),
    ...[...patch.matchAll(PATCHED_FILE)].flatMap(([, path]) => path ?? []),
  ];
}
