import { SearchCommand } from "../commands/search.ts";
import { runProcess } from "../run.ts";

runProcess(new Map([["search", async () => SearchCommand]]));
