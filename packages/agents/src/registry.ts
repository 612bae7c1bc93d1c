import type { Agent } from "./agent.ts";
import { claude } from "./agents/claude.ts";
import { codex } from "./agents/codex.ts";
import { cursor } from "./agents/cursor.ts";
import { gemini } from "./agents/gemini.ts";
import { opencode } from "./agents/opencode.ts";

export const AGENTS: readonly Agent[] = [claude, codex, gemini, cursor, opencode];
