import { Codebase, type Fingerprint, judgeCitation, type Moves } from "@lore/core/internal";
import type { Context } from "../settings/context.ts";
import { DiskTree } from "./disk-tree.ts";
import type { Judged } from "./verdict-cache.ts";

/** Judges citations against the disk, and notes what each verdict rests on. */
export class Examiner {
  readonly codebase: Codebase;
  readonly #stampOf: (path: string) => string;
  #touched = new Set<string>();

  constructor(root: string, context: Context, stampOf: (path: string) => string) {
    const tree = new DiskTree(root, context);
    // The stamp is taken before the read, so that an edit between the two shows next time.
    tree.onTouch = (path) => {
      stampOf(path);
      this.#touched.add(path);
    };
    this.codebase = new Codebase(tree);
    this.#stampOf = stampOf;
  }

  examine(source: string, fingerprints: Fingerprint[], moves: Moves): Judged {
    const asked = new Map<string, string | null>();
    this.#touched = new Set();
    const verdict = judgeCitation(source, fingerprints, this.codebase, (target) => {
      asked.set(target, moves(target) ?? null);
      return moves(target);
    });
    return {
      verdict,
      stamps: [...this.#touched].map((path) => [path, this.#stampOf(path)]),
      moves: [...asked],
    };
  }
}
