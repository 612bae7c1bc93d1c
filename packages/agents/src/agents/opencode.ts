import type { Agent } from "../agent.ts";
import type { Dialect } from "../hooks/dialect.ts";
import { readSharedShape } from "../hooks/shared-shape.ts";

/** OpenCode has no command hooks. lore's plugin sends the shared shape, and takes plain text. */
const dialect: Dialect = {
  read: readSharedShape,
  hears: ["start", "prompt", "edit", "stop"],
  answer: (_event, text) => text,
};

export const opencode: Agent = { id: "opencode", name: "OpenCode", dialect };
