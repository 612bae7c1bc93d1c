// For lore's own apps, which are released together with this package. Any release may change it.
export { CodeCache } from "./cache/code-cache.ts";
