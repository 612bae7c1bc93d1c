/** The path in a source, in one spelling: `src/a.ts` for `./src\a.ts:10-20` or `src/a.ts#main`. */
export function citedPath(source: string): string {
  const path = source
    .normalize("NFC")
    .replaceAll("\\", "/")
    .replace(/(?<=\.\w+)#.*$|:\d+(?:-\d+)?$/, "");
  return path.replace(/^(?:\.\/)+|\/$/g, "") || ".";
}
