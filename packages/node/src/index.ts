export { type ErrorCode, LoreError } from "@lore/core";
export type { Notice, Stats } from "@lore/core/internal";
export type { SearchOptions } from "./search/run-search.ts";
export type { LoreOptions } from "./settings/context.ts";
export type { StoreMode } from "./store/store.ts";
export type { PageSummary } from "./store/summary.ts";
export { type EditOptions, type EditResult, editPage } from "./use-cases/edit.ts";
export { type InitOptions, type InitResult, initStore } from "./use-cases/init.ts";
export { type ListOptions, type ListResult, listPages } from "./use-cases/list.ts";
export { type MoveOptions, type MoveResult, movePage } from "./use-cases/move.ts";
export { type RemoveOptions, type RemoveResult, removePage } from "./use-cases/remove.ts";
export { type ScanOptions, type ScanResult, scanSecrets } from "./use-cases/scan-secrets.ts";
export { type Hit, type SearchResult, searchPages } from "./use-cases/search.ts";
export { type PassageHit, type PassageResult, searchPassages } from "./use-cases/search-passages.ts";
export { type ShowOptions, type ShowResult, showPage } from "./use-cases/show.ts";
export { readStats, type StatsOptions } from "./use-cases/stats.ts";
export {
  type RestoreResult,
  restoreStore,
  type UndoOptions,
  type UndoResult,
  undoPage,
} from "./use-cases/undo.ts";
export { type WriteOptions, type WriteResult, writePage } from "./use-cases/write.ts";
