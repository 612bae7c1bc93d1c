// For lore's own apps, which are released together with this package. Any release may change it.
export { CodeCache } from "./cache/code-cache.ts";
export { reportBrief } from "./report/brief.ts";
export { annotationLines, checkLines, describeRepointing } from "./report/check.ts";
export { describeError } from "./report/error.ts";
export { reportFlush, reportNote, reportRemember } from "./report/facts.ts";
export { reportHits, reportPassages } from "./report/hits.ts";
export { marksOf, NO_STORE } from "./report/marks.ts";
export { reportPage, reportWrite } from "./report/pages.ts";
export type { Report } from "./report/report.ts";
export { asText, noticeLines } from "./report/text.ts";
export { reportFaults, reportTrace, reportTraces } from "./report/traces.ts";
export { transcribe } from "./report/transcript.ts";
export { mergePageFiles } from "./use-cases/merge-driver.ts";
export { checkPush, type PrePushResult } from "./use-cases/pre-push.ts";
