export { McpCommand } from "./mcp-command.ts";
