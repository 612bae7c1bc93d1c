import { statSync } from "node:fs";
import { join, resolve } from "node:path";
import { LoreError } from "@lore/core";
import { slugOf } from "@lore/core/internal";
import { attempt } from "../files/attempt.ts";
import { pathWithin, realPath } from "../files/paths.ts";
import { type Context, type LoreOptions, resolveContext } from "../settings/context.ts";
import { projectRoot } from "./locate.ts";
import { openStore } from "./open.ts";
import { type Collection, idOf } from "./scan.ts";
import type { Store } from "./store.ts";

/** What a reading command reads: the store, or a folder in place. */
export interface Reading extends Pick<Store, "root" | "otherRoots"> {
  collection: Collection;
  context: Context;
  store: Store | undefined;
  /** How a page is named in results, from its path below the folder. */
  identify(name: string): { id: string; slug: string; path: string };
}

export async function openForReading(
  options: LoreOptions & { in?: string | undefined; archived?: boolean | undefined },
): Promise<Reading> {
  if (options.in !== undefined) return openFolder(options.in, resolveContext(options));
  const { store, context } = await openStore(options);
  if (context.namedStore && !store.exists) {
    context.notify({
      code: "no_store",
      message: `the named store ${store.place} does not exist`,
      fix: "check --store and LORE_DIR",
    });
  }
  const identify = (name: string) => ({
    id: idOf(name),
    slug: slugOf(idOf(name)),
    path: join(store.dir, name),
  });
  return {
    collection: { dir: store.dir, archived: options.archived },
    context,
    store,
    root: store.root,
    otherRoots: store.otherRoots,
    identify,
  };
}

function openFolder(typed: string, context: Context): Reading {
  const dir = realPath(resolve(context.cwd, typed));
  if (typed === "" || !attempt(() => statSync(dir).isDirectory())) {
    throw new LoreError("usage", `"${typed}" is not a folder`, "give --in a folder of Markdown files");
  }
  const root = projectRoot(context.cwd);
  const identify = (name: string) => {
    const path = join(dir, name);
    return { id: pathWithin(root, path) ?? path, slug: idOf(name), path };
  };
  return {
    collection: { dir, inPlace: true },
    context,
    store: undefined,
    root: pathWithin(root, dir) ? root : projectRoot(dir),
    otherRoots: [root],
    identify,
  };
}
