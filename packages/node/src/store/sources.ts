import { existsSync, readdirSync } from "node:fs";
import { basename, dirname, posix } from "node:path";
import { LoreError } from "@lore/core";
import { nearest, type SourceResolver, shellWord } from "@lore/core/internal";
import { attempt } from "../files/attempt.ts";
import type { Context } from "../settings/context.ts";
import type { Store } from "./store.ts";
import { type Spelling, spellingsOf } from "./typed-path.ts";

export function sourceResolver(store: Store, context: Context): SourceResolver {
  return {
    spellings: (typed) => spellingsOf(typed, store, context).flatMap(({ stored }) => stored ?? []),
    resolve(typed) {
      const spellings =
        typed.trim() === "" || /\p{Cc}/u.test(typed) ? [] : spellingsOf(typed, store, context);
      const found = spellings.filter(({ path }) => existsSync(path));
      const stored = found.find((spelling) => spelling.stored !== undefined)?.stored;
      if (stored !== undefined) return stored;
      if (found.length === 0) throw missingSource(typed, spellings, store);
      const message = `the source "${typed}" is outside the project ${store.root}`;
      throw new LoreError(
        "source_outside",
        message,
        "lore write … --source PATH, with a path in the project",
      );
    },
  };
}

function missingSource(typed: string, spellings: Spelling[], { root }: Store): LoreError {
  const [near] = spellings.flatMap(({ path, stored }) => {
    const name = stored && nearest(basename(path), attempt(() => readdirSync(dirname(path))) ?? []);
    return name ? posix.join(posix.dirname(stored), name) : [];
  });
  return new LoreError(
    "source_missing",
    `the source "${typed}" does not exist in ${root}${near ? `; the nearest is ${near}` : ""}`,
    near
      ? `lore write … --source ${shellWord(near)}`
      : "lore write … --source PATH, with a file or folder that exists",
  );
}
