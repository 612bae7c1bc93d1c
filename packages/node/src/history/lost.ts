import { dirname } from "node:path";
import { shellWord } from "@lore/core/internal";
import { entryAt, pathWithin } from "../files/paths.ts";
import { runGit } from "../git/run.ts";
import type { Context } from "../settings/context.ts";
import { pagePath, type Store } from "../store/store.ts";
import { History } from "./history.ts";

type Site = Pick<Store, "place" | "dir">;

/** The pages that have gone missing, other than by `lore rm` or with a change of branch. */
export function lostPages(site: Site, context: Context): string[] {
  const history = new History(site.place, context);
  const missing = history.standingIds().filter((id) => !entryAt(pagePath(site, id)));
  if (missing.length === 0 || history.state()?.mode !== "tracked") return missing;
  const project = dirname(site.place);
  const filesOf = (...args: string[]) =>
    new Set(runGit(project, [...args, "--", site.place], context)?.split(/[\0\n]/));
  const everCommitted = filesOf("log", "--all", "--format=", "--name-only", "--relative", "-z");
  const onThisBranch = filesOf("ls-tree", "-r", "--name-only", "-z", "HEAD");
  return missing.filter((id) => {
    const file = pathWithin(project, pagePath({ dir: site.place }, id)) ?? "";
    return onThisBranch.has(file) || !everCommitted.has(file);
  });
}

export function reportLostPages(site: Site, isDefault: boolean, context: Context): void {
  const count = lostPages(site, context).length;
  if (count === 0) return;
  context.notify({
    code: "store_deleted",
    message: `the pages of ${site.place} are gone, as after a git clean, but the history has ${count} of them`,
    fix: `lore undo --all${isDefault ? "" : ` --store ${shellWord(site.place)}`}`,
  });
}
