import { LoreError, tableOfContents } from "@lore/node";
import { Command, Option } from "clipanion";
import { type Report, StoreCommand } from "../command.ts";

export class TocCommand extends StoreCommand {
  static override paths = [["toc"]];
  static override usage = Command.Usage({
    description: "Print or write a table of contents",
    details: "It replaces only a table that it generated, and leaves any other file as it is.",
    examples: [
      ["Into the store's README", "lore toc --write"],
      ["Into a file of its own", "lore toc --write docs/memory.md"],
    ],
  });

  file = Option.String({ name: "FILE", required: false });
  write = Option.Boolean("--write", false, {
    description: "Write it to FILE (default: the store's README.md)",
  });

  async report(): Promise<Report> {
    if (this.file !== undefined && !this.write)
      throw new LoreError("usage", "a file is written only with --write", "lore toc --write FILE");
    const result = await tableOfContents({ ...this.options, write: this.file ?? this.write });
    return { json: result, ...(result.path === null ? { raw: result.text } : { lines: [result.path] }) };
  }
}
