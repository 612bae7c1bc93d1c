import { type Notice, printable } from "@lore/core/internal";

export function asText(lines: readonly string[]): string {
  return lines.map((line) => `${printable(line)}\n`).join("");
}

export function noticeLines({ message, fix }: Notice): string[] {
  return [`warning: ${message}`, ...(fix ? [`  fix: ${fix}`] : [])];
}
