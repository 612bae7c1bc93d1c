import type { Agent } from "../agent.ts";
import { CLAUDE_EVENTS, sharedDialect } from "../hooks/shared-shape.ts";

export const claude: Agent = { id: "claude", name: "Claude Code", dialect: sharedDialect(CLAUDE_EVENTS) };
