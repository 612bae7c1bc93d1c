import { searchPages } from "@lore/node";
import { Command, Option } from "clipanion";
import { type Report, StoreCommand } from "../command.ts";
import { reportHits } from "../render/hits.ts";

export class SearchCommand extends StoreCommand {
  static override paths = [["search"]];
  static override usage = Command.Usage({
    description: "Find pages by words, or by the files that they cite",
    details: "A page that was replaced is marked, and is listed under the page that replaces it.",
    examples: [
      ["By words", 'lore search "parallel writers lose sections"'],
      ["Before editing a file", "lore search --touching src/store.ts"],
    ],
  });

  words = Option.Rest({ name: "WORDS" });
  queries = Option.Array("-q,--query", [], { description: "One wording; repeat it to fuse several" });
  limit = Option.String("-k,--limit", { description: "How many results at most (default: 10)" });
  touching = Option.Array("--touching", [], {
    description: "Put first the pages that cite this file or folder",
  });
  noCache = Option.Boolean("--no-cache", false, {
    description: "Rank the pages directly, with the same result",
  });

  async report(): Promise<Report> {
    const result = await searchPages({
      ...this.options,
      query: [this.words.join(" "), ...this.queries],
      touching: this.touching,
      limit: this.limit === undefined ? undefined : Number(this.limit),
      cache: !this.noCache,
    });
    return reportHits(result, { inPlace: false });
  }
}
