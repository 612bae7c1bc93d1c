export { type ErrorCode, LoreError } from "@lore/core";
export type { CitationVerdict, Fault, Freshness, Notice, Scope, SeenFault, Trace } from "@lore/core/internal";
export type { FactSummary } from "./facts/describe.ts";
export type { Verdict } from "./freshness/judge.ts";
export type { ImportedFile } from "./import/account.ts";
export type { SearchOptions } from "./search/run-search.ts";
export type { LoreOptions } from "./settings/context.ts";
export type { StoreMode } from "./store/store.ts";
export type { PageSummary } from "./store/summary.ts";
export { type ArchiveOptions, type ArchiveResult, archivePage } from "./use-cases/archive.ts";
export { type BriefOptions, type BriefResult, readBrief } from "./use-cases/brief.ts";
export { type CheckOptions, type CheckProblem, type CheckResult, checkPages } from "./use-cases/check.ts";
export { type EditOptions, type EditResult, editPage } from "./use-cases/edit.ts";
export { type FlushOptions, type FlushResult, flushFacts } from "./use-cases/flush.ts";
export { type ForgetOptions, type ForgetResult, forgetFact } from "./use-cases/forget.ts";
export { type ImportOptions, type ImportResult, importNotes } from "./use-cases/import.ts";
export { type InitOptions, type InitResult, initStore } from "./use-cases/init.ts";
export { type ListOptions, type ListResult, listPages } from "./use-cases/list.ts";
export { type MoveOptions, type MoveResult, movePage } from "./use-cases/move.ts";
export { addNote, type NoteOptions, type NoteResult } from "./use-cases/note.ts";
export { type JournalOptions, type JournalResult, readJournal } from "./use-cases/read-journal.ts";
export { type RememberOptions, type RememberResult, rememberFact } from "./use-cases/remember.ts";
export { type RemoveOptions, type RemoveResult, removePage } from "./use-cases/remove.ts";
export { type ScanOptions, type ScanResult, scanSecrets } from "./use-cases/scan-secrets.ts";
export { type Hit, type SearchResult, searchPages } from "./use-cases/search.ts";
export { type PassageHit, type PassageResult, searchPassages } from "./use-cases/search-passages.ts";
export { type ShowOptions, type ShowResult, showPage } from "./use-cases/show.ts";
export { readStats, type StatsOptions, type StatsResult } from "./use-cases/stats.ts";
export { type TocOptions, type TocResult, tableOfContents } from "./use-cases/toc.ts";
export { readTraces, type TraceOptions, type TraceResult } from "./use-cases/traces.ts";
export {
  type RestoreResult,
  restoreStore,
  type UndoOptions,
  type UndoResult,
  undoPage,
} from "./use-cases/undo.ts";
export { type VerifyOptions, type VerifyResult, verifyPages } from "./use-cases/verify.ts";
export { type WriteOptions, type WriteResult, writePage } from "./use-cases/write.ts";
