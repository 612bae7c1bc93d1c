import { LoreError, restoreStore, undoPage } from "@lore/node";
import { Command, Option } from "clipanion";
import { type Report, ScopedCommand } from "../command.ts";

export class UndoCommand extends ScopedCommand {
  static override paths = [["undo"]];
  static override usage = Command.Usage({
    description: "Restore a page's earlier version, or a deleted store",
    details:
      "Each undo of a page goes one version further back. The history is under LORE_HOME, outside the repository.",
    examples: [
      ["Take back the last change to a page", "lore undo writes-take-a-lock"],
      ["After git clean deleted the store", "lore undo --all"],
    ],
  });

  slug = Option.String({ name: "SLUG", required: false });
  all = Option.Boolean("--all", false, {
    description: "Bring back the pages, facts and journal that have gone missing",
  });

  async report(): Promise<Report> {
    if (this.all === (this.slug !== undefined)) {
      throw new LoreError("usage", "undo takes either a slug or --all", "lore undo SLUG, or lore undo --all");
    }
    if (this.slug === undefined) {
      const result = await restoreStore(this.options);
      const lines = [
        `restored ${result.restored.length} page(s)${result.files.map((name) => ` and ${name}`).join("")} in ${result.folder}`,
        ...result.restored.map((id) => `  ${id}`),
      ];
      return { json: result, lines };
    }
    const result = await undoPage({ ...this.options, slug: this.slug });
    const kept = result.undone === null ? [] : [`kept: the version that was undone is in ${result.undone}`];
    return {
      json: result,
      lines: [result.path],
      notes: [`restored: ${result.id}`, ...result.updated.map((id) => `updated: ${id}`), ...kept],
    };
  }
}
