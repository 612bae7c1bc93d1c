import type { Part, Segment, Stamp } from "@lore/core/internal";
import { type Collection, type Stray, scanPages } from "../store/scan.ts";

/** How a folder stands against what was indexed. */
export interface Survey {
  base: Part | undefined;
  delta: Part | undefined;
  /** The pages that neither segment has as they are now. */
  pending: { name: string; stamp: Stamp }[];
  strays: Stray[];
}

export function survey(collection: Collection, baseSegment?: Segment, deltaSegment?: Segment): Survey {
  const [base, delta] = [baseSegment, deltaSegment].map((segment) => segment && new Roll(segment));
  const pending: Survey["pending"] = [];
  const strays = scanPages(collection, (name, stamp) => {
    if (base?.claim(name, stamp) || delta?.claim(name, stamp)) return;
    const { size, mtimeMs, ctimeMs, ino } = stamp;
    pending.push({ name, stamp: { size, mtimeMs, ctimeMs, ino } });
  });
  return { base, delta, pending, strays };
}

/** Marks the pages of a segment that are still on disk unchanged. */
class Roll implements Part {
  readonly segment: Segment;
  readonly live: Uint8Array;
  #expected = 0;
  #numbers: Map<string, number> | undefined;

  constructor(segment: Segment) {
    this.segment = segment;
    this.live = new Uint8Array(segment.names.length);
  }

  claim(name: string, stamp: Stamp): boolean {
    const { names } = this.segment;
    // A folder is mostly listed in the order in which it was indexed, which saves building the map.
    let page: number | undefined = this.#expected;
    if (names[page] !== name) {
      this.#numbers ??= new Map(names.map((known, number) => [known, number]));
      page = this.#numbers.get(name);
    }
    if (page === undefined) return false;
    this.#expected = page + 1;
    if (!this.segment.hasStamp(page, stamp)) return false;
    this.live[page] = 1;
    return true;
  }
}
