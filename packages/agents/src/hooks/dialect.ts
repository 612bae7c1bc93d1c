/** `compact` is for an agent that fires no `start` after a compaction: the next event that it hears brings the brief. */
export const HOOK_EVENTS = ["start", "prompt", "edit", "stop", "compact"] as const;
export type HookEvent = (typeof HOOK_EVENTS)[number];

/** What an agent sent. Any key may be missing, or of any type. */
export type Payload = Record<string, unknown>;

/** An event in lore's own terms. */
export interface HookInput {
  event: HookEvent;
  /** The conversation's id. Without one, nothing can be remembered between events. */
  session?: string | undefined;
  cwd?: string | undefined;
  prompt?: string | undefined;
  /** What an edit changed: absolute paths, or from `cwd`. */
  files?: readonly string[] | undefined;
  /** Which of the agent's settings ran the hook, where it may have several. */
  registration?: { agent: string; name: string } | undefined;
  /** At a start: the conversation goes on with its context, so what was named there is still known. */
  isResumed?: boolean | undefined;
  /** At a stop: a stop hook has already made this turn go on. */
  isLooping?: boolean | undefined;
}

export interface Dialect {
  /** Whether a payload is this agent's, though it came through another's settings. */
  recognises?(payload: Payload): boolean;
  read(event: HookEvent, payload: Payload): HookInput;
  /** The events at which text can reach the model. */
  hears: readonly HookEvent[];
  /** What to print, for the model to get `text`. */
  answer(event: HookEvent, text: string, payload: Payload): string;
}

/**
 * The line for an agent's settings. Some agents deny an edit when a hook fails, so the shell covers for a lore
 * that is missing. Codex asks for approval again whenever this changes.
 */
export function hookCommand(event: HookEvent, agent: string): string {
  return `lore hook ${event} --agent ${agent} 2>/dev/null || true`;
}
