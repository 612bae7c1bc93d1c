import { AgentHookCommand } from "../commands/hook.ts";
import { runProcess } from "../run.ts";

runProcess(new Map([["hook", async () => AgentHookCommand]]));
