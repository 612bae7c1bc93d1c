// All that lore takes from the SDK. The bundle sets `#mcp-sdk` apart as one file, with one copy of zod.
export { McpServer } from "@modelcontextprotocol/server";
export { StdioServerTransport } from "@modelcontextprotocol/server/stdio";
export { array, boolean, enum as oneOf, number, strictObject, string, union } from "zod";
