import type { Notice } from "../errors.ts";
import type { Shelf } from "../page/shelf.ts";

/** One file to write or delete. `undefined` stands for no file. */
export interface Edit {
  id: string;
  before: string | undefined;
  after: string | undefined;
}

/** What a command would do. Edits are in the order that loses nothing if they stop half way. */
export interface Plan {
  edits: Edit[];
  notices: Notice[];
}

/** Collects changes to the pages of a shelf, several to one page making one edit. */
export class Draft {
  readonly shelf: Shelf;
  readonly #changed = new Map<string, string | undefined>();
  readonly #notices: Notice[] = [];

  constructor(shelf: Shelf) {
    this.shelf = shelf;
  }

  text(id: string): string | undefined {
    return this.#changed.has(id) ? this.#changed.get(id) : this.shelf.text(id);
  }

  set(id: string, text: string | undefined): void {
    this.#changed.set(id, text);
  }

  notify(notice: Notice): void {
    this.#notices.push(notice);
  }

  toPlan(): Plan {
    const edits = [...this.#changed].map(([id, after]) => ({ id, before: this.shelf.text(id), after }));
    return { edits: edits.filter((edit) => edit.before !== edit.after), notices: this.#notices };
  }
}
