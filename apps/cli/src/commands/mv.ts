import { movePage } from "@lore/node";
import { Command, Option } from "clipanion";
import { type Report, ScopedCommand } from "../command.ts";

export class MoveCommand extends ScopedCommand {
  static override paths = [["mv"]];
  static override usage = Command.Usage({
    description: "Rename a page, and repoint the links and supersessions that name it",
    examples: [["Rename", "lore mv locking writes-take-a-lock"]],
  });

  from = Option.String({ name: "SLUG" });
  to = Option.String({ name: "NEW-SLUG" });

  async report(): Promise<Report> {
    const result = await movePage({ ...this.options, from: this.from, to: this.to });
    return { json: result, lines: [result.path], notes: result.updated.map((id) => `updated: ${id}`) };
  }
}
