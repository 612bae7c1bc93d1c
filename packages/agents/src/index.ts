export type { Agent } from "./agent.ts";
export { BLOCK } from "./block/text.ts";
export { HOOK_EVENTS, type HookEvent, type HookInput, hookCommand } from "./hooks/dialect.ts";
export { respond } from "./hooks/respond.ts";
export { runHook } from "./hooks/run-hook.ts";
export { AGENTS } from "./registry.ts";
