export { InitCommand } from "./init-command.ts";
export { UninstallCommand } from "./uninstall-command.ts";
