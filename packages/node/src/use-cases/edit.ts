import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { LoreError } from "@lore/core";
import { checkFormat, planEdit, type Shelf, shellWord, slugOf } from "@lore/core/internal";
import { decodeForEditing, encode } from "../files/encoding.ts";
import { readPlainFile } from "../files/plain-file.ts";
import { logEvent, loggingRefusal } from "../log/log.ts";
import type { Context, LoreOptions } from "../settings/context.ts";
import { openStore } from "../store/open.ts";
import { openShelf } from "../store/shelf.ts";
import { sourceResolver } from "../store/sources.ts";
import { pagePath, type Store } from "../store/store.ts";
import { transact } from "../store/transaction.ts";

export interface EditOptions extends LoreOptions {
  slug: string;
  /** Lets the user change the file at `path`, which is a copy, and returns when they are done. */
  openEditor(path: string): void | Promise<void>;
  /** The draft of a refused edit, to start from instead of the page. */
  draft?: string | undefined;
}

export interface EditResult {
  id: string;
  path: string;
  changed: boolean;
}

/** Lets the user edit a copy of a page, and gates the result. A refused edit is kept as a draft. */
export async function editPage(options: EditOptions): Promise<EditResult> {
  const { store, context } = openStore(options);
  const { shelf } = openShelf(store, decodeForEditing);
  const id = shelf.require(options.slug, (near) => `lore edit ${near}`);
  const original = shelf.text(id) ?? "";
  checkFormat(id, original);
  const start = options.draft === undefined ? original : readDraft(resolve(context.cwd, options.draft), id);

  const folder = mkdtempSync(join(context.env.TMPDIR || tmpdir(), "lore-edit-"));
  const draft = join(folder, `${slugOf(id)}.md`);
  const isChanged = () => decodeForEditing(readPlainFile(draft) ?? encode(original)) !== original;
  writeFileSync(draft, encode(start));
  try {
    await options.openEditor(draft);
    const changed = isChanged();
    if (changed)
      await loggingRefusal(store, context, id, () =>
        save(id, original, readDraft(draft, id), store, context),
      );
    rmSync(folder, { recursive: true, force: true });
    return { id, path: pagePath(store, id), changed };
  } catch (error) {
    if (!isChanged()) rmSync(folder, { recursive: true, force: true });
    if (!isChanged() || !(error instanceof LoreError)) throw error;
    const message = `${error.message}; the page is unchanged, and your edit is kept in ${draft}`;
    throw new LoreError(error.code, message, `lore edit ${shellWord(id)} --draft ${shellWord(draft)}`);
  }
}

/** No lock is held while the editor is open, so the page may have changed under it. */
async function save(
  id: string,
  original: string,
  edited: string,
  store: Store,
  context: Context,
): Promise<void> {
  const sources = sourceResolver(store, { ...context, cwd: store.root });
  const plan = (shelf: Shelf) => {
    if (shelf.text(id) === original) return planEdit(id, edited, { shelf, sources, now: context.now() });
    const message = `another writer changed ${id} while you were editing it, so copy that change into your draft`;
    throw new LoreError("edit_conflict", message, `lore show ${shellWord(id)}`);
  };
  const { notices } = await transact(store, context, { plan });
  notices.forEach(context.notify);
  logEvent(store, context, "edit", { slug: id });
}

function readDraft(path: string, id: string): string {
  const bytes = readPlainFile(path);
  if (!bytes) throw new LoreError("usage", `the draft ${path} cannot be read`, `lore edit ${shellWord(id)}`);
  return decodeForEditing(bytes);
}
