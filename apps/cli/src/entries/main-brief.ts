import { BriefCommand } from "../commands/brief.ts";
import { runProcess } from "../run.ts";

runProcess(new Map([["brief", async () => BriefCommand]]));
