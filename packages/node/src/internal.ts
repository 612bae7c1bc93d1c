// For lore's own apps, which are released together with this package. Any release may change it.
export { CodeCache } from "./cache/code-cache.ts";
export { mergePageFiles } from "./use-cases/merge-driver.ts";
export { checkPush, type PrePushResult } from "./use-cases/pre-push.ts";
