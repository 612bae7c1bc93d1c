import { pick } from "../random.ts";

/** The pages that every writer amends, so that they contend for a few locks. */
export const SHARED_PAGES = Array.from({ length: 8 }, (_, number) => `shared-${number}`);
export const SOURCE = "source.txt";

const PEER_SHARE = 0.3;
const FILLER = "The reason for this stands here at some length, so that the page passes the gate. ".repeat(4);

export interface Job {
  args: string[];
  byPeer: boolean;
  /** A word that only one write has. A search looks for that of a write that had exited 0. */
  word: string;
  /** The page that is written. Nothing for a search. */
  slug?: string;
  supersedes?: string;
  /** The page that a search must find. */
  finds?: string;
}

/** Deals out writes, amendments, supersessions and searches at random. */
export class Jobs {
  readonly #random: () => number;
  readonly #written: Job[] = [];
  readonly #replaceable: string[] = [];
  readonly #offered = new Set<string>();
  #count = 0;

  constructor(random: () => number) {
    this.#random = random;
  }

  next({ withPeer }: { withPeer: boolean }): Job {
    const choice = this.#random();
    const byPeer = withPeer && this.#random() < PEER_SHARE;
    if (choice < 0.2) return { ...this.#search(), byPeer };
    const shared = pick(SHARED_PAGES, this.#random);
    // pagelore wants a title for an amendment too.
    if (choice < 0.55) return byPeer ? { ...this.create(shared), byPeer } : this.amend(shared);
    const old = choice < 0.85 && !byPeer ? this.#replaceable.shift() : undefined;
    return { ...this.create(`page-${this.#count}`, old), byPeer };
  }

  create(slug: string, supersedes?: string): Job {
    const job = this.amend(slug);
    job.args.push("--title", `On ${slug}`, "--kind", "decision", "--source", SOURCE);
    return supersedes ? { ...job, supersedes, args: [...job.args, "--supersedes", supersedes] } : job;
  }

  amend(slug: string): Job {
    // Letters alone, since a tokenizer would split digits off, and with an end that no stemmer touches.
    const word = `zq${String(this.#count++).replace(/\d/g, (digit) => "bcfghjkmpv".charAt(Number(digit)))}x`;
    return { slug, word, byPeer: false, args: ["write", "--slug", slug, "--body", sectionOf(word)] };
  }

  /** Notes a job that exited 0. */
  acknowledge(job: Job): void {
    if (job.slug !== undefined) this.#written.push(job);
  }

  /** Offers pages to be superseded, each once. A killed writer's page counts too, if it landed. */
  offer(slugs: readonly string[]): void {
    for (const slug of slugs) if (!this.#offered.has(slug)) this.#replaceable.push(slug);
    for (const slug of slugs) this.#offered.add(slug);
  }

  #search(): Job {
    return searchFor(pick(this.#written.slice(-20), this.#random));
  }
}

export function searchFor({ word, slug = "" }: Job): Job {
  return { word, finds: slug, byPeer: false, args: ["search", "--json", word] };
}

export function sectionOf(word: string): string {
  return `## Finding ${word}\n\n${FILLER}It ends with ${word}.`;
}
