// For lore's own packages, which are released together with this one. Any release may change it.

export type { Brief, BriefInput, BriefItem, BriefLimits, BriefPage, BriefScope } from "./brief/brief.ts";
export { composeBrief } from "./brief/compose.ts";
export { countTokens } from "./brief/size.ts";
export { clip, plain } from "./brief/wording.ts";
export { commitsProblem, findCitationProblems } from "./check/citation-problems.ts";
export { type Health, summariseHealth } from "./check/health.ts";
export { findPageProblems } from "./check/page-problems.ts";
export {
  failsStrictCheck,
  keyOfProblem,
  type Problem,
  type ProblemCode,
  worstFirst,
} from "./check/problem.ts";
export { formatToc, markToc, replaceToc } from "./check/toc.ts";
export { type Notice, USAGE_CODES } from "./errors.ts";
export {
  DEFAULT_TOPIC,
  FACTS_FILE,
  type Fact,
  factId,
  oneLine,
  PINNED_TOPIC,
  parseFacts,
} from "./facts/facts.ts";
export { findUnclosed } from "./facts/hidden.ts";
export { isPinned } from "./facts/pins.ts";
export { type FlushPlan, planFlush, type Rejection } from "./facts/plan-flush.ts";
export { FACT_ID, findFact, planForget } from "./facts/plan-forget.ts";
export { type FactRules, type FactsPlan, planRemember } from "./facts/plan-remember.ts";
export { formatStaged, parseQueue, type Queue, settleQueue } from "./facts/queue.ts";
export { rejoinFacts } from "./facts/rejoin.ts";
export type { RetiredFact } from "./facts/retired.ts";
export { asBulletText, checkedLine, type FactRequest } from "./facts/wording.ts";
export { formatCitation, globBase, isGlob, parseCitation } from "./freshness/citation.ts";
export { Codebase, type Tree } from "./freshness/codebase.ts";
export { findMoves } from "./freshness/find-moves.ts";
export { type Fingerprint, fingerprintsOf, formatFingerprint, hashText } from "./freshness/fingerprint.ts";
export { globMatcher } from "./freshness/glob.ts";
export { compare, follow, judgeCitation, type Moves, targetOf } from "./freshness/judge.ts";
export { takeFingerprints } from "./freshness/take.ts";
export {
  type CitationVerdict,
  describeCitation,
  type EntryKind,
  FRESHNESS,
  type Freshness,
  isMissing,
  isStale,
  isWorse,
  monthsUnverified,
  worstOf,
} from "./freshness/verdict.ts";
export { mergePage } from "./git-merge/merge-page.ts";
export { isOwnPage } from "./import/inferred.ts";
export type { Fate, Fates, Item, Original } from "./import/item.ts";
export { planEntryImport } from "./import/plan-entries.ts";
export { planFactImport } from "./import/plan-facts.ts";
export { planPageImport } from "./import/plan-pages.ts";
export { isJournalName, readItems } from "./import/read-items.ts";
export { flushesThatArchived, planRetirement, type Retirement } from "./journal/archive.ts";
export {
  FACT_ARCHIVE,
  formatEntry,
  JOURNAL_FILE,
  type JournalEntry,
  NOTE_TYPES,
  parseJournal,
  withSortDates,
} from "./journal/journal.ts";
export { planNote, refuseUnknownType } from "./journal/plan-note.ts";
export { asAppendix, journalLines, rejoinJournal } from "./journal/rejoin.ts";
export { formatBytes, formatCount, LIMITS } from "./limits.ts";
export type { Fault } from "./log/fault.ts";
export { parseRecord, type Stats, summariseLog } from "./log/stats.ts";
export { gatherFaults, parseTraces, type SeenFault, type Trace, type TraceEvent } from "./log/traces.ts";
export { type Calibration, chanceBy, LOW_CONFIDENCE, type Signals } from "./meaning/confidence.ts";
export type { Meaning } from "./meaning/meaning.ts";
export { type MeaningRanking, rankByMeaning, weighNotes } from "./meaning/rank-by-meaning.ts";
export { isEnglish, textsToEmbed } from "./meaning/texts.ts";
export { dot } from "./meaning/vectors.ts";
export { findConflict } from "./page/conflict.ts";
export { type Doubt, findDoubts } from "./page/doubts.ts";
export { extractSection } from "./page/extract-section.ts";
export {
  ARCHIVE,
  isArchived,
  isStaleStatus,
  KINDS,
  MIN_BODY_CHARS,
  PAGE_FORMAT,
  slugOf,
} from "./page/rules.ts";
export { Shelf } from "./page/shelf.ts";
export { mapSuccessors, missingStamp, standingOf } from "./page/successors.ts";
export { SCOPES, type Scope, scopedId, splitScope } from "./scope.ts";
export { excerpt } from "./search/excerpt.ts";
export { UnusableIndex } from "./search/index/bytes.ts";
export { Corpus, type Part } from "./search/index/corpus.ts";
export { readDocument } from "./search/index/document.ts";
export { FLAG, NO_STAMP, type Stamp } from "./search/index/format.ts";
export { Indexer } from "./search/index/indexer.ts";
export { Segment } from "./search/index/segment.ts";
export { SegmentWriter } from "./search/index/segment-writer.ts";
export { indexNotes } from "./search/notes/index-notes.ts";
export { latestEntries } from "./search/notes/latest-entries.ts";
export { type Note, readNote } from "./search/notes/note.ts";
export { keywordsOf, overlapsClosely } from "./search/overlap.ts";
export { readPassage, roundScore } from "./search/passage.ts";
export { loadLexicon } from "./search/query/lexicon.ts";
export { type Blended, blend } from "./search/rank/blend.ts";
export { currentPages } from "./search/rank/current.ts";
export type { Setting } from "./search/rank/match-wording.ts";
export { newestPages } from "./search/rank/order.ts";
export { type RankedPage, type Ranking, rankPages } from "./search/rank/rank.ts";
export { rankPassages } from "./search/rank/rank-passages.ts";
export { RECIPE, type Recipe } from "./search/rank/recipe.ts";
export type { Query } from "./search/rank/score-query.ts";
export { findTouching } from "./search/rank/touching.ts";
export { indexDocuments } from "./search/ranker.ts";
export { recallByPrompt } from "./search/recall.ts";
export { ALL_STEMMERS } from "./search/terms/all-stemmers.ts";
export { loadStemmers, type Stemmers } from "./search/terms/stemmers.ts";
export { type AllowList, type SecretFinding, toFindings } from "./secrets/findings.ts";
export { matchSecrets, type SecretMatch } from "./secrets/match-secrets.ts";
export { isVendorKey } from "./secrets/placeholders.ts";
export { redact, redactEdit, withoutSecretWords } from "./secrets/redact.ts";
export { DEFAULT_SETTINGS, parseSettings, type Settings } from "./settings.ts";
export { caseless, compareText } from "./text/compare.ts";
export { leadingDate, localDate, localTimestamp } from "./text/dates.ts";
export { lineEndingOf, lineNumberAt, splitLines, withLineEnding } from "./text/lines.ts";
export { nameSome } from "./text/name-some.ts";
export { nearest } from "./text/nearest.ts";
export { printable } from "./text/printable.ts";
export { shellWord } from "./text/shell.ts";
export { shortHash } from "./text/short-hash.ts";
export { applySplices } from "./text/splice.ts";
export { mergeLines } from "./text/three-way.ts";
export { formatChange, formatDiff } from "./write/diff.ts";
export { checkFormat, isRewritable } from "./write/gate.ts";
export type { SectionChange } from "./write/merge.ts";
export type { Edit, Plan } from "./write/plan.ts";
export { planArchive } from "./write/plan-archive.ts";
export { planEdit } from "./write/plan-edit.ts";
export { planMove, withSlug } from "./write/plan-move.ts";
export { planRemove } from "./write/plan-remove.ts";
export { planRestore } from "./write/plan-restore.ts";
export { planStamps, type Stamping } from "./write/plan-stamps.ts";
export { planRepoint, planVerify, planVerifyDate, type Repointing } from "./write/plan-verify.ts";
export { planWrite } from "./write/plan-write.ts";
export { repoint } from "./write/references.ts";
export type { WriteRequest } from "./write/request.ts";
export type { SourceResolver } from "./write/sources.ts";
