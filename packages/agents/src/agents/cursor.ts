import type { Agent } from "../agent.ts";
import type { Dialect } from "../hooks/dialect.ts";
import { readSharedShape, textOf } from "../hooks/shared-shape.ts";

const dialect: Dialect = {
  // Cursor also runs the hooks in Claude Code's settings.
  recognises: (payload) => "cursor_version" in payload || "workspace_roots" in payload,
  read(event, payload) {
    const input = readSharedShape(event, payload);
    const file = textOf(payload.file_path);
    return {
      ...input,
      session: textOf(payload.conversation_id) ?? input.session,
      // A user's hooks run in ~/.cursor.
      cwd: textOf([payload.workspace_roots].flat()[0]) ?? input.cwd,
      files: file === undefined ? input.files : [file],
      // A turn that the user broke off is not to be taken up again.
      isLooping: input.isLooping || (payload.status ?? "completed") !== "completed",
    };
  },
  hears: ["start", "edit", "stop"],
  answer: (event, text) =>
    JSON.stringify(event === "stop" ? { followup_message: text } : { additional_context: text }),
};

export const cursor: Agent = { id: "cursor", name: "Cursor", dialect };
