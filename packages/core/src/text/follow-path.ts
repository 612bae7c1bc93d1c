/** Where a relative path leads from a file. Nothing if it leaves the folder. */
export function followPath(from: string, relative: string): string | undefined {
  const parts = from.split("/").slice(0, -1);
  for (const part of relative.split("/")) {
    if (part === ".." && parts.pop() === undefined) return undefined;
    if (part !== "." && part !== "..") parts.push(part);
  }
  return parts.join("/");
}
