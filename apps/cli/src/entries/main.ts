import { COMMANDS } from "../catalogue.ts";
import { runProcess } from "../run.ts";

runProcess(COMMANDS);
