import { createHash } from "node:crypto";
import { mkdirSync, renameSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { temporaryPath } from "../files/atomic.ts";
import { attempt, systemCode } from "../files/attempt.ts";
import { entryAt, realPath } from "../files/paths.ts";
import { exclude } from "../git/exclude.ts";
import type { Context } from "../settings/context.ts";
import { mergeJournalByUnion } from "./attributes.ts";
import { homePointerPath, homeStorePath } from "./home-pointer.ts";
import { HIDE_ALL, HIDE_PRIVATE } from "./ignore-file.ts";
import { STORE_README } from "./readme.ts";
import { type Store, TRACKED_MARKER } from "./store.ts";

/** Creates the store if it is missing, and a home store's link if `git clean` took it. */
export function ensureStore(store: Store): void {
  if (!entryAt(store.dir)) createFolder(store.dir, store.mode === "tracked");
  store.exists = true;
  if (store.mode === "home" && !entryAt(store.place)) linkHomeStore(store);
}

/** The id is derived and not drawn, so that a preview names the folder that is then made. */
export function newHomeFolder({ place }: Store, context: Context): string {
  for (let tries = 0; ; tries++) {
    const id = createHash("sha256")
      .update(`${place}\n${entryAt(dirname(place))?.ino}\n${tries}`)
      .digest("hex");
    const folder = realPath(homeStorePath(id.slice(0, 16), context));
    if (!entryAt(folder)) return folder;
  }
}

export function linkHomeStore({ dir, place, checkout }: Store): void {
  if (checkout) {
    // A link cannot hide itself as a folder can.
    exclude(checkout, place);
    attempt(() => {
      mkdirSync(dirname(homePointerPath(checkout, place)), { recursive: true });
      writeFileSync(homePointerPath(checkout, place), `${basename(dir)}\n`);
    });
  }
  try {
    symlinkSync(dir, place, "junction");
  } catch (error) {
    if (systemCode(error) !== "EEXIST") throw error;
  }
}

/** The folder appears with its .gitignore already in it, so no crash can leave private pages in sight. */
function createFolder(dir: string, isTracked: boolean): void {
  const staged = temporaryPath(dir);
  try {
    mkdirSync(staged, { recursive: true });
    writeFileSync(join(staged, ".gitignore"), `${(isTracked ? HIDE_PRIVATE : HIDE_ALL).join("\n")}\n`);
    writeFileSync(join(staged, "README.md"), STORE_README);
    mergeJournalByUnion(staged);
    if (isTracked) writeFileSync(join(staged, TRACKED_MARKER), "");
    renameSync(staged, dir);
  } catch (error) {
    attempt(() => rmSync(staged, { recursive: true, force: true }));
    // Another writer may have got there first.
    if (!entryAt(dir)) throw error;
  }
}
