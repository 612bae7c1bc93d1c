import type { Agent } from "../agent.ts";
import { CLAUDE_EVENTS, sharedDialect } from "../hooks/shared-shape.ts";

export const codex: Agent = { id: "codex", name: "Codex", dialect: sharedDialect(CLAUDE_EVENTS) };
