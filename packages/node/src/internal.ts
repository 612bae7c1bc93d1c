// For lore's own apps, which are released together with this package. Any release may change it.
export { CodeCache } from "./cache/code-cache.ts";
export { Marks } from "./conversation/marks.ts";
export { bookmark, hasRecordedSince } from "./conversation/recorded.ts";
export { pathWithin, realPath } from "./files/paths.ts";
export { openForReading, type Reading } from "./store/reading.ts";
export { spellingsOf } from "./store/typed-path.ts";
export { findUsualFolders, USUAL_FOLDERS, type UsualFolder } from "./store/usual-folders.ts";
export { briefOf } from "./use-cases/brief.ts";
export { mergePageFiles } from "./use-cases/merge-driver.ts";
export { checkPush, type PrePushResult } from "./use-cases/pre-push.ts";
export { type Recalled, recallPages } from "./use-cases/recall.ts";
