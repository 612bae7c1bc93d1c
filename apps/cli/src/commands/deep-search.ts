import { searchPagesDeep, searchPassagesDeep } from "@lore/semantic";
import { SearchCommand } from "./search.ts";

/** `lore search` whole. The bundle of the default search leaves this part out. */
export class DeepSearchCommand extends SearchCommand {
  protected override searches() {
    return this.deep ? { pages: searchPagesDeep, passages: searchPassagesDeep } : super.searches();
  }
}
