import { archivePage } from "@lore/node";
import { Command, Option } from "clipanion";
import { type Report, ScopedCommand } from "../command.ts";

export class ArchiveCommand extends ScopedCommand {
  static override paths = [["archive"]];
  static override usage = Command.Usage({
    description: "Retire a page, which is then searched only with --archived",
    examples: [
      ["Retire it, then bring it back", "lore archive old-queue\nlore mv archive/old-queue old-queue"],
    ],
  });

  slug = Option.String({ name: "SLUG" });

  async report(): Promise<Report> {
    const result = await archivePage({ ...this.options, slug: this.slug });
    return {
      json: result,
      lines: [result.path],
      notes: [result.from === result.to ? "unchanged: it was archived already" : `archived: ${result.from}`],
    };
  }
}
