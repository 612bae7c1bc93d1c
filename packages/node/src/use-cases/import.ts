import { type Fates, type Item, readItems, redact } from "@lore/core/internal";
import { sweepIntoHistory } from "../history/sweep.ts";
import { accountFor, type ImportedFile } from "../import/account.ts";
import { importEntries, importFacts, importPages } from "../import/apply.ts";
import { findTarget, reportIncluded } from "../import/folders.ts";
import { detectFormat } from "../import/format.ts";
import { gather } from "../import/gather.ts";
import { logEvent } from "../log/log.ts";
import { findSecrets } from "../secrets/find-secrets.ts";
import { SECRET_FIX } from "../secrets/refuse-secrets.ts";
import { type OpenStore, openStore, type ScopeOptions } from "../store/open.ts";
import { settingsRootOf } from "../store/store.ts";

export interface ImportOptions extends ScopeOptions {
  /** Another store's folder, one file, or the root of a project that has a usual folder of notes. */
  path: string;
  /** Report what would happen, but change nothing. */
  dryRun?: boolean | undefined;
}

export interface ImportResult {
  /** The formats of several folders are joined by ", ". */
  format: string;
  dry_run: boolean;
  /** The first three count `files`, and the rest what those added. */
  counts: Record<ImportedFile["outcome"] | "pages" | "facts" | "entries", number>;
  files: ImportedFile[];
  /** The imported facts that found no room under the cap, and are in the journal. */
  archived: string[];
}

/** Copies another tool's notes into the store. A refused file does not stop the others. */
export async function importNotes(options: ImportOptions): Promise<ImportResult> {
  const open = await openStore(options);
  const { store, context } = open;
  const run = { ...open, dryRun: options.dryRun ?? false };
  const target = findTarget(options.path, open);
  const found = gather(target, store);
  const originals = found.flatMap((each) => ("original" in each ? each.original : []));
  const itemsOf = new Map(originals.map((file) => [file, readItems(file)]));
  const refusals = await findRefusals([...itemsOf.values()].flat(), open);
  const items = [...itemsOf.values()].flat().filter((item) => !refusals.has(item));

  const pages = await importPages(items, run);
  // Facts go first, since an imported entry may speak of one as archived that the original has again.
  const { fates: facts, archived } = await importFacts(items, run);
  const rest = items.filter((item) => !pages.has(item));
  const fates = new Map([...refusals, ...pages, ...facts, ...(await importEntries(rest, run))]);

  const files = found.map(({ path, ...each }) => ({
    path: redact(path),
    ...("original" in each ? accountFor(itemsOf.get(each.original) ?? [], fates, store.scope) : each),
  }));
  const formats = target.folders.map((dir) =>
    detectFormat(
      dir,
      originals.filter(({ folder }) => folder === dir),
    ),
  );
  const [format, counts] = [[...new Set(formats)].join(", "), countUp(files)];
  reportIncluded(target, open);
  if (!run.dryRun && counts.imported > 0) {
    sweepIntoHistory(store, context);
    logEvent(store, context, "import", { format, ...counts });
  }
  return { format, dry_run: run.dryRun, counts, files, archived };
}

async function findRefusals(items: readonly Item[], { store, context }: OpenStore): Promise<Fates> {
  const texts = items.map(({ words }) => words);
  const secrets = await findSecrets(texts, settingsRootOf(store), context);
  const fates: Fates = new Map();
  items.forEach((item, at) => {
    const [secret] = secrets[at] ?? [];
    if (item.type === "unreadable") fates.set(item, { outcome: "refused", reason: item.reason });
    if (!secret) return;
    const place = item.line === undefined ? ` at line ${secret.line}` : "";
    fates.set(item, { outcome: "refused", reason: `a likely secret was found (${secret.kind}${place})` });
    context.notify({
      code: "secret_found",
      message: "what has a likely secret is left out",
      fix: SECRET_FIX,
    });
  });
  return fates;
}

function countUp(files: readonly ImportedFile[]): ImportResult["counts"] {
  const counts = { imported: 0, skipped: 0, refused: 0, pages: 0, facts: 0, entries: 0 };
  for (const { outcome, id, facts = 0, entries = 0 } of files) {
    counts[outcome]++;
    if (id && outcome === "imported") counts.pages++;
    counts.facts += facts;
    counts.entries += entries;
  }
  return counts;
}
