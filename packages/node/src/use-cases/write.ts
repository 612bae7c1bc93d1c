import { LoreError } from "@lore/core";
import {
  formatDiff,
  planWrite,
  redactEdit,
  type SectionChange,
  type Shelf,
  scopedId,
  splitScope,
  type WriteRequest,
} from "@lore/core/internal";
import { decodeForReading } from "../files/encoding.ts";
import { logEvent, loggingRefusal } from "../log/log.ts";
import { refuseSecretsInWrite } from "../secrets/refuse-secrets.ts";
import { scopeAsked } from "../store/holder.ts";
import { openStore, type ScopeOptions } from "../store/open.ts";
import { unlessIncluded } from "../store/require-page.ts";
import { ANY_MARKDOWN } from "../store/scan.ts";
import { findSimilar } from "../store/similar.ts";
import { projectFiles } from "../store/sources.ts";
import { pagePath, settingsRootOf } from "../store/store.ts";
import { preview, transact } from "../store/transaction.ts";
import { reportIgnoredPage } from "../store/visibility.ts";

export interface WriteOptions extends ScopeOptions, Omit<WriteRequest, "body"> {
  /** Markdown, as text or as a file's bytes. Frontmatter in it fills in what the other options leave out. */
  body?: string | Uint8Array | undefined;
  /** Gate the write and return its diff, but change nothing. */
  dryRun?: boolean | undefined;
}

export interface WriteResult {
  id: string;
  path: string;
  mode: "create" | "merge" | "unchanged";
  /** What an amendment did to each section. */
  changes: SectionChange[];
  /** The pages that this one replaces. */
  superseded: string[];
  /** For a new page, the existing ones that it closely overlaps. */
  similar: { id: string; title: string }[];
  /** For a dry run, a unified diff of every page that would change. */
  diff: string | null;
}

/** Creates a page, or amends the one with this slug. The first write creates the store. */
export async function writePage(options: WriteOptions): Promise<WriteResult> {
  const { scope, name: slug } = scopeAsked(options.slug, options.scope);
  if (scope !== "global") return writeInScope(options);
  try {
    return await writeInScope({
      ...options,
      scope,
      slug,
      supersedes: options.supersedes?.map((id) => splitScope(id).name),
    });
  } catch (error) {
    if (!(error instanceof LoreError)) throw error;
    // Followed as it is, the fix would put a private page in the repository.
    throw new LoreError(
      error.code,
      error.message,
      error.fix.replaceAll("lore write ", "lore write --scope global "),
    );
  }
}

async function writeInScope(options: WriteOptions): Promise<WriteResult> {
  const { store, context } = await openStore(options);
  const files = projectFiles(store, context);
  const body =
    options.body instanceof Uint8Array ? decodeForReading(Buffer.from(options.body)) : options.body;
  const change = {
    plan(shelf: Shelf) {
      // With a title, a plain slug asks for a new page, whatever else has that name.
      const isNew = Boolean(options.title) && !ANY_MARKDOWN.test(options.slug);
      for (const name of [
        ...(isNew || body?.startsWith("---") ? [] : [options.slug]),
        ...(options.supersedes ?? []),
      ])
        unlessIncluded(shelf, name, store, context);
      return planWrite({ ...options, body }, { shelf, ...files, now: context.now() });
    },
  };
  const gated = async () => {
    await refuseSecretsInWrite({ ...options, body }, settingsRootOf(store), context);
    return options.dryRun ? preview(store, change) : transact(store, context, change);
  };
  const plan = await (options.dryRun ? gated() : loggingRefusal(store, context, options.slug, gated));
  const { id, mode, kind, chars, changes, superseded, edits } = plan;
  if (!options.dryRun) {
    const replaced = changes.filter(({ action }) => action === "replaced").map(({ section }) => section);
    logEvent(store, context, "write", { slug: id, kind, mode, chars, replaced, supersedes: superseded });
  }
  plan.notices.forEach(context.notify);
  reportIgnoredPage(store, id, context);
  const similar =
    mode === "create" && store.exists ? await findSimilar(store, id, edits[0]?.after ?? "", context) : [];
  const scoped = (page: string) => scopedId(store.scope, page);
  return {
    id: scoped(id),
    path: pagePath(store, id),
    mode,
    changes,
    superseded: superseded.map(scoped),
    similar: similar.map((page) => ({ ...page, id: scoped(page.id) })),
    diff: options.dryRun ? formatDiff(edits.map(redactEdit)) : null,
  };
}
