export { type ErrorCode, LoreError } from "./errors.ts";
export { type Page, parsePage } from "./page/page.ts";
export type { Passage } from "./search/passage.ts";
export {
  createRanker,
  type Ranker,
  type RankerDocument,
  type RankerHit,
  type RankerOptions,
} from "./search/ranker.ts";
