import { COMMANDS } from "../catalogue.ts";
import { runProcess } from "../run.ts";

runProcess(COMMANDS, async () => (await import("../render/unconnected.ts")).connectionHint());
