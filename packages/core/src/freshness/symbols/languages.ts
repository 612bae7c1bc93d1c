/** A language is named by its commonest extension. Each maps to the others that it goes by. */
const EXTENSIONS = {
  js: "js jsx mjs cjs tsx",
  // Apart from `js` only because `<T>value` is a cast here, and markup there.
  ts: "ts mts cts",
  python: "py pyi pyw",
  go: "go",
  rust: "rs",
  java: "java",
  c: "c h cc cpp cxx hh hpp hxx",
  csharp: "cs",
  ruby: "rb rake gemspec",
  kotlin: "kt kts",
  swift: "swift",
  php: "php",
  json: "json jsonc json5",
  toml: "toml",
  yaml: "yaml yml",
  ini: "ini cfg env properties",
  markdown: "md mdx markdown",
};

type Language = keyof typeof EXTENSIONS;

/** The languages that are read as tokens rather than as lines. */
export type CodeLanguage = Exclude<Language, "yaml" | "ini" | "markdown">;

export function languageOf(path: string): Language | undefined {
  const file = path.slice(path.lastIndexOf("/") + 1).toLowerCase();
  if (!file.includes(".")) return undefined;
  const extension = file.slice(file.lastIndexOf(".") + 1);
  const languages = Object.keys(EXTENSIONS) as Language[];
  const known = languages.find((language) => EXTENSIONS[language].split(" ").includes(extension));
  return known ?? (file.startsWith(".env.") ? "ini" : undefined);
}

export function isScript(language: CodeLanguage): boolean {
  return language === "js" || language === "ts";
}
