export type { Agent } from "./agent.ts";
export { FEATURES, type Feature, ROUTES } from "./agent.ts";
export { blockPath, blockReference, refreshBlock } from "./block/home-file.ts";
export { NOTES_BLOCK } from "./block/notes-text.ts";
export { BLOCK } from "./block/text.ts";
export type { Change } from "./connect/change.ts";
export { planAdoption, planConnection, planVisit } from "./connect/connect.ts";
export { planDisconnection } from "./connect/disconnect.ts";
export { findUnincluded, planInclusion } from "./connect/include.ts";
export { carryOut, type Outcome } from "./connect/plan.ts";
export { planRepairs, type Repair } from "./connect/repair.ts";
export { currentProject, defaultScope, isInstalled } from "./connect/site.ts";
export {
  type FencedFile,
  importOf,
  isConnected,
  type Survey,
  survey,
} from "./connect/survey.ts";
export { HOOK_EVENTS, type HookEvent, type HookInput, hookCommand } from "./hooks/dialect.ts";
export { respond } from "./hooks/respond.ts";
export { runHook } from "./hooks/run-hook.ts";
export { AGENTS } from "./registry.ts";
