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

/** Two versions of cited code, under labels that say which is which. */
export function formatChange(before: string, after: string, labels: [before: string, after: string]): string {
  const options = { context: 3, headerOptions: FILE_HEADERS_ONLY, stripTrailingCr: true };
  return createTwoFilesPatch(
    ...labels,
    `${before.trimEnd()}\n`,
    `${after.trimEnd()}\n`,
    undefined,
    undefined,
    options,
  );
}
