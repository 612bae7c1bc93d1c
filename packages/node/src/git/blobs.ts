import { decodeForReading } from "../files/encoding.ts";
import type { Context } from "../settings/context.ts";
import { runGitForBytes } from "./run.ts";

/** The text of each object, named by its id or as `COMMIT:./PATH`. */
export function readBlobs(
  folder: string,
  objects: readonly string[],
  context: Context,
): (string | undefined)[] {
  if (objects.length === 0) return [];
  const output =
    runGitForBytes(folder, ["cat-file", "--batch"], context, `${objects.join("\n")}\n`) ?? Buffer.of();
  let at = 0;
  return objects.map(() => {
    const start = output.indexOf("\n", at) + 1;
    const [, type, size] = /^\w+ (\w+) (\d+)\n$/.exec(output.toString("utf8", at, start)) ?? [];
    at = size === undefined ? start : start + Number(size) + 1;
    return type === "blob"
      ? decodeForReading(output.subarray(start, at - 1)).replace(/^\uFEFF/, "")
      : undefined;
  });
}
