import { type Citation, globBase, isGlob, parseCitation } from "./citation.ts";
import { hashText } from "./fingerprint.ts";
import { globMatcher } from "./glob.ts";
import { readSourceFile, type SourceFile } from "./symbols/source-file.ts";
import type { EntryKind } from "./verdict.ts";

/** A project's files, on disk or in a commit. Paths are relative to its root. */
export interface Tree {
  kind(path: string): EntryKind;
  read(path: string): string | undefined;
  /** The files at any depth under a folder, without those that git ignores. */
  filesIn(folder: string): string[];
}

/** A larger folder changes all the time, and would take seconds to compare. It stays unverified. */
const MOST_FILES = 2000;
const KEPT_AFTER_TRIM = 16;

/** A tree that remembers the files that it has parsed. */
export class Codebase {
  readonly tree: Tree;
  readonly #parsed = new Map<string, SourceFile>();

  constructor(tree: Tree) {
    this.tree = tree;
  }

  /** A file whose own name looks like a symbol, a range or a glob is just that file. */
  citation(source: string): Citation {
    const citation = parseCitation(source);
    // Where the cited file is there, a second one named after its symbol is not worth a look.
    if (this.tree.kind(citation.path) === "file") return citation;
    return citation.path !== source && this.tree.kind(source) === "file" ? { path: source } : citation;
  }

  file(path: string): SourceFile | undefined {
    const text = this.tree.read(path);
    if (text === undefined) return undefined;
    const file = this.#parsed.get(path) ?? readSourceFile(path, text);
    this.#parsed.set(path, file);
    return file;
  }

  /** Forgets all but the latest parsed files. Holding the tokens of a thousand costs more than parsing a few twice. */
  trim(): void {
    for (const path of [...this.#parsed.keys()].slice(0, -KEPT_AFTER_TRIM)) this.#parsed.delete(path);
  }

  /** The files that a folder or glob stands for, in order. */
  members(path: string): string[] {
    if (this.tree.kind(path) === "folder") return this.tree.filesIn(path).toSorted();
    const matches = globMatcher(path);
    return isGlob(path)
      ? this.tree
          .filesIn(globBase(path))
          .filter((file) => matches(file))
          .sort()
      : [];
  }

  /** Their names below the folder and their canonical text, so that a renamed folder keeps its hash. */
  hashMembers(path: string, members: readonly string[]): string | undefined {
    if (members.length > MOST_FILES) return undefined;
    const base = this.tree.kind(path) === "folder" ? path : globBase(path);
    const skipped = base === "." ? 0 : base.length + 1;
    const lines = members.map(
      (file) => `${file.slice(skipped)} ${hashText(this.file(file)?.canonical() ?? "")}`,
    );
    return hashText(lines.join("\n"));
  }
}
