import { fuse } from "./fuse.ts";
import { type MatchedWording, matchWording, type Setting } from "./match-wording.ts";
import { scoreWordings } from "./score-wording.ts";
import { findTouching, type Touch } from "./touching.ts";

export interface Query {
  wordings: readonly string[];
  /** Paths relative to the project root. */
  touching?: readonly string[] | undefined;
  /** The earlier paths of one that has moved. */
  formerly?: ((path: string) => string[]) | undefined;
  /** A page must be of one of the kinds, and have every tag. */
  kinds?: readonly string[] | undefined;
  tags?: readonly string[] | undefined;
  limit: number;
}

/** A query's pages with their scores, before they are put in a list. */
export interface Scored {
  wordings: MatchedWording[];
  touches: Map<number, Touch>;
  scores: Map<number, number>;
  isAllowed: ((page: number) => boolean) | undefined;
}

export function scoreQuery(query: Query, setting: Setting): Scored {
  const isAllowed = filterOf(query, setting);
  const wordings = query.wordings.map((text) => matchWording(text, setting));
  const touches = findTouching(query.touching ?? [], query.formerly ?? (() => []), setting);
  const scores = fuse(
    scoreWordings(wordings, { limit: query.limit, also: [...touches.keys()], isAllowed }, setting),
  );
  return { wordings, touches, scores, isAllowed };
}

function filterOf(
  { kinds = [], tags = [] }: Query,
  { corpus }: Setting,
): ((page: number) => boolean) | undefined {
  const required = tags.map((tag) => new Set(corpus.labelled("tag", tag)));
  if (kinds.length > 0) required.push(new Set(kinds.flatMap((kind) => corpus.labelled("kind", kind))));
  return required.length > 0 ? (page) => required.every((pages) => pages.has(page)) : undefined;
}
