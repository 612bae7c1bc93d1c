import { slugOf } from "../page/rules.ts";
import { Shelf } from "../page/shelf.ts";
import { caseless } from "../text/compare.ts";
import { followPath } from "../text/follow-path.ts";
import { stemOf } from "./inferred.ts";
import type { Original } from "./item.ts";

/** The ids that one folder's notes have in the store, by the names that those notes call each other. */
export class Destinations {
  readonly #originals: Shelf;
  readonly #store: Shelf;
  readonly #byPath = new Map<string, string>();
  readonly #byName = new Map<string, string>();

  /** `store` has the ids that there are after the import. */
  constructor(ids: readonly (readonly [Original, string])[], store: Shelf) {
    const texts = new Map(ids.map(([{ name, text }]) => [stemOf(name), text]));
    this.#originals = new Shelf([...texts.keys()], (stem) => texts.get(stem));
    this.#store = store;
    for (const [{ name }, id] of ids.toReversed()) {
      const stem = stemOf(name);
      this.#byPath.set(stem, id);
      for (const form of [slugOf(stem), stem]) this.#byName.set(caseless(form), id);
    }
  }

  /** For `supersedes` and `superseded_by`. A name that still leads there is kept. */
  ofReference(reference: string, from: Original): string | undefined {
    const stem = this.#originals.resolve(reference, stemOf(from.name));
    return stem === undefined
      ? this.ofName(reference, from)
      : this.#shortest(reference, this.#byPath.get(stem));
  }

  /** For a `[[link]]`, whose case does not count, and which means a neighbour first. */
  ofName(name: string, from: Original): string | undefined {
    const stem = stemOf(name);
    const id = this.#byPath.get(stem) ?? this.ofPath(stem, from) ?? this.#byName.get(caseless(stem));
    return this.#shortest(name, id);
  }

  ofPath(relative: string, from: Original): string | undefined {
    return this.#byPath.get(stemOf(followPath(from.name, relative) ?? ""));
  }

  #shortest(name: string, id: string | undefined): string | undefined {
    return this.#store.filed(name).join("\n") === id ? name : id;
  }
}
