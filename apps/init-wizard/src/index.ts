export { InitCommand } from "./init-command.ts";
