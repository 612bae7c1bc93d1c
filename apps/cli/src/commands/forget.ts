import { forgetFact } from "@lore/node";
import { Command, Option } from "clipanion";
import { type Report, ScopedCommand } from "../command.ts";
import { textOf } from "../words.ts";

export class ForgetCommand extends ScopedCommand {
  static override paths = [["forget"]];
  static override usage = Command.Usage({
    description: "Retire a fact to the journal",
    details:
      "Name it by its text, by a part that no other fact has, or by its id. A part of a global fact needs --scope global.",
    examples: [["By some of its words", "lore forget need Docker"]],
  });

  words = Option.Rest({ name: "FACT" });

  async report(): Promise<Report> {
    const result = await forgetFact({
      ...this.options,
      fact: await textOf(this.words, this.context.terminal),
    });
    return { json: result, lines: [`forgot ${result.id}, which is now in the journal: ${result.text}`] };
  }
}
