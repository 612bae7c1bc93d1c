import type { Agent } from "../agent.ts";
import type { Dialect } from "../hooks/dialect.ts";
import { readSharedShape, sharedDialect } from "../hooks/shared-shape.ts";

const dialect: Dialect = {
  ...sharedDialect({ start: "SessionStart", prompt: "BeforeAgent", edit: "AfterTool" }),
  read(event, payload) {
    const input = readSharedShape(event, payload);
    // Under -p, the start hook's text comes back at the head of the prompt.
    const prompt = input.prompt?.split("</hook_context>").at(-1);
    return { ...input, prompt };
  },
};

export const gemini: Agent = { id: "gemini", name: "Gemini CLI", dialect };
