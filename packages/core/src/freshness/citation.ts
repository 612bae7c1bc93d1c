/** A source, taken apart. */
export interface Citation {
  /** A file, a folder or a glob, in one spelling: `src/a.ts` for `./src\a.ts`. */
  path: string;
  /** After `#`: a definition, a heading or a config key. */
  symbol?: string;
  /** After `:`, 1-based and inclusive. */
  lines?: [first: number, last: number];
}

export function parseCitation(source: string): Citation {
  const range = /^(.+?)(?::(\d+)(?:-(\d+))?|#L(\d+)(?:-L?(\d+))?)$/.exec(source);
  // The `#` of a name such as `C#/app.cs` starts no symbol.
  const named = /^(.+?)#(?![/\\]|\.\w{1,4}$)(.+)$/.exec(source);
  if (range && (!named || range[4])) {
    const first = Number(range[2] ?? range[4]);
    return { path: tidyPath(range[1] ?? ""), lines: [first, Number(range[3] ?? range[5] ?? first)] };
  }
  return named ? { path: tidyPath(named[1] ?? ""), symbol: named[2] ?? "" } : { path: tidyPath(source) };
}

export function formatCitation({ path, symbol, lines }: Citation): string {
  if (lines) return `${path}:${lines[0]}${lines[1] === lines[0] ? "" : `-${lines[1]}`}`;
  return symbol === undefined ? path : `${path}#${symbol}`;
}

/** Brackets alone make no glob, since file names such as `[id].tsx` have them. */
export function isGlob(path: string): boolean {
  return /[*?]|^[^{]*\{[^,]*,.*\}/.test(path);
}

/** The folder that holds everything a glob can match. */
export function globBase(glob: string): string {
  const parts = glob.split("/");
  return (
    parts
      .slice(
        0,
        parts.findIndex((part) => /[*?{[]/.test(part)),
      )
      .join("/") || "."
  );
}

/** Other tools' notes also cite addresses and people, which are not gone for being no file. */
export function namesAPath({ path }: Citation): boolean {
  return (
    !/^(?:[a-z][a-z+]+:\/\/|\[\[[^/]*$)/i.test(path) && (!/\s/.test(path) || /\.\w{1,8}$|^\S+\//.test(path))
  );
}

function tidyPath(path: string): string {
  return path.replaceAll("\\", "/").replace(/^(?:\.\/)+|\/$/g, "") || ".";
}
