import { execFileSync } from "node:child_process";
import { PYTHON } from "./releases.ts";

/** Each function and method that is not inside another, with its part of the dump that `ast` prints. */
export function pythonFunctions(path: string): [name: string, tree: string][] {
  const options = { encoding: "utf8", maxBuffer: 2 ** 28 } as const;
  const lines = execFileSync(
    PYTHON,
    ["-I", "-S", "-Xutf8", "-m", "ast", "--no-type-comments", path],
    options,
  ).split(/\r?\n/);
  const indentOf = (index: number) => lines[index]?.search(/\S/) ?? -1;
  const found: [string, string][] = [];
  const visit = (from: number, to: number, scope: string) => {
    for (let start = from; start < to; start++) {
      const kind = /^ *(ClassDef|FunctionDef|AsyncFunctionDef)\($/.exec(lines[start] ?? "")?.[1];
      if (!kind) continue;
      const name = scope + /name='(.*)'/.exec(lines[start + 1] ?? "")?.[1];
      let end = start + 1;
      while (indentOf(end) > indentOf(start)) end++;
      if (kind === "ClassDef") visit(start + 1, end, `${name}.`);
      else found.push([name, treeOf(lines.slice(start, end))]);
      start = end - 1;
    }
  };
  visit(0, lines.length, "");
  return found;
}

/** Without what is formatting even in a tree: a `u` prefix, and the indentation of a docstring. */
function treeOf(lines: string[]): string {
  const tidy = lines.map((line, index) => {
    const text = line.trim().replace(", kind='u')", ")");
    const isDocstring = lines[index - 1]?.trim() === "Expr(" && text.startsWith("value=Constant(");
    if (!isDocstring) return text;
    return text
      .replace(/ *\\n */g, "\\n")
      .replace(/(?<=\(value=['"])(?: |\\n)+|(?: |\\n)+(?=['"][)\],]+$)/g, "");
  });
  // The last line also closes whatever ends with the function.
  return tidy.join("\n").replace(/[)\],]+$/, "");
}
