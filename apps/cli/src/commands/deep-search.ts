import { SearchCommand } from "./search.ts";

/** `lore search` whole. The bundle of the default search leaves this part out. */
export class DeepSearchCommand extends SearchCommand {
  protected override async searches() {
    if (!this.deep) return super.searches();
    const { searchPagesDeep, searchPassagesDeep } = await import("@lore/semantic");
    return { pages: searchPagesDeep, passages: searchPassagesDeep };
  }
}
