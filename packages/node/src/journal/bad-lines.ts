const MOST_NAMED = 10;

export function describeBadLines(path: string, lines: readonly number[], what: string): string {
  const more = lines.length > MOST_NAMED ? ` and ${lines.length - MOST_NAMED} more` : "";
  return `kept, but not ${what}: ${path}:${lines.slice(0, MOST_NAMED).join(", ")}${more}`;
}
