import type { Agent } from "./agent.ts";
import { claude } from "./agents/claude.ts";
import { codex } from "./agents/codex.ts";
import { copilot } from "./agents/copilot.ts";
import { cursor } from "./agents/cursor.ts";
import { gemini } from "./agents/gemini.ts";
import { kimi } from "./agents/kimi.ts";
import { opencode } from "./agents/opencode.ts";
import { pi } from "./agents/pi.ts";
import { windsurf } from "./agents/windsurf.ts";

export const AGENTS: readonly Agent[] = [
  claude,
  codex,
  gemini,
  cursor,
  copilot,
  opencode,
  kimi,
  windsurf,
  pi,
];
