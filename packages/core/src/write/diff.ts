import { createTwoFilesPatch, FILE_HEADERS_ONLY } from "diff";
import type { Edit } from "./plan.ts";

/** Edits as one unified diff, with paths relative to the store. */
export function formatDiff(edits: readonly Edit[]): string {
  const patches = edits.map(({ id, before, after }) => {
    const from = before === undefined ? "/dev/null" : `a/${id}.md`;
    const to = after === undefined ? "/dev/null" : `b/${id}.md`;
    const options = { context: 3, headerOptions: FILE_HEADERS_ONLY };
    return createTwoFilesPatch(from, to, before ?? "", after ?? "", undefined, undefined, options);
  });
  return patches.join("");
}
