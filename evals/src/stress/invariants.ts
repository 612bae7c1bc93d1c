import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { parse } from "yaml";
import type { Crowd, Run } from "./crowd.ts";
import { searchFor, sectionOf } from "./jobs.ts";

const SAMPLED_WRITES = 10;

export interface Audit {
  pages: number;
  halfFinished: number;
  violations: string[];
}

/** `keys` is missing where a strict YAML parser refuses the frontmatter. */
type Pages = Map<
  string,
  { text: string; keys: { title?: string; supersedes?: string[]; superseded_by?: string } | undefined }
>;

/** Holds the store, once all is quiet, to what the processes were told. */
export async function audit(runs: Run[], crowd: Crowd, { withPeer }: { withPeer: boolean }): Promise<Audit> {
  const pages = readPages(crowd.store);
  const writes = runs.filter(({ job, status }) => job.slug && status === 0);
  const sample = writes.filter((_, at) => at % Math.ceil(writes.length / SAMPLED_WRITES) === 0);
  const searches: Run[] = [];
  for (const { job } of sample) searches.push(await crowd.run({ ...searchFor(job), byPeer: withPeer }));
  const violations = [
    ...[...runs, ...searches].flatMap(wrongAnswer),
    ...lostWrites(writes, pages),
    ...tornPages(pages),
    ...(await cacheDisagreements([...sample.map(({ job }) => job.word), "finding reason gate"], crowd)),
    ...(await unhealedSupersessions(pages, crowd)),
  ];
  return { pages: pages.size, halfFinished: unstamped(pages).length, violations };
}

function wrongAnswer({ job, status, stdout, stderr, killed, timedOut }: Run): string[] {
  const name = `${job.byPeer ? "pagelore" : "lore"} ${job.args[0]} of ${job.word}`;
  if (killed || timedOut) return [];
  if (status !== 0) return [`${name} exited ${status}: ${stderr}`];
  if (job.finds === undefined) return [];
  const { hits } = JSON.parse(stdout) as { hits: { slug: string }[] };
  return hits.some(({ slug }) => slug === job.finds) ? [] : [`${name} did not find ${job.finds}`];
}

function lostWrites(writes: Run[], pages: Pages): string[] {
  return writes.flatMap(({ job: { slug = "", word, supersedes } }) => {
    if (!pages.get(slug)?.text.includes(sectionOf(word))) return `${slug} has lost ${word}`;
    const isStamped = supersedes === undefined || pages.get(supersedes)?.keys?.superseded_by === slug;
    return isStamped ? [] : `${supersedes} has lost its stamp`;
  });
}

/** A killed write may be there or not, but never in part. */
function tornPages(pages: Pages): string[] {
  return [...pages].flatMap(([slug, { text, keys }]) => {
    const words = Array.from(text.matchAll(/^## Finding (\w+)/gm), ([, word = ""]) => word);
    const isWhole = keys?.title && words.length > 0 && words.every((word) => text.includes(sectionOf(word)));
    return isWhole ? [] : `${slug} does not parse, or has part of a write`;
  });
}

async function cacheDisagreements(queries: string[], crowd: Crowd): Promise<string[]> {
  const faults: string[] = [];
  for (const query of queries) {
    const cached = await ask(crowd, "search", "-k", "50", query);
    const direct = await ask(crowd, "search", "-k", "50", "--no-cache", query);
    if (cached.served_by !== "index" || !isDeepStrictEqual(cached.hits, direct.hits))
      faults.push(`the cache disagrees with direct ranking on "${query}"`);
  }
  return faults;
}

async function unhealedSupersessions(pages: Pages, crowd: Crowd): Promise<string[]> {
  const problems: { id: string; code: string }[] = (await ask(crowd, "check")).problems;
  const reported = problems.filter(({ code }) => code === "unstamped_supersession").map(({ id }) => id);
  await ask(crowd, "check", "--fix");
  return [
    ...unstamped(pages).flatMap((old) => (reported.includes(old) ? [] : `check does not report ${old}`)),
    ...unstamped(readPages(crowd.store)).map((old) => `check --fix does not stamp ${old}`),
  ];
}

function unstamped(pages: Pages): string[] {
  const replaced = [...pages.values()].flatMap(({ keys }) => keys?.supersedes ?? []);
  return replaced.filter((old) => !pages.get(old)?.keys?.superseded_by);
}

async function ask(crowd: Crowd, ...args: string[]) {
  const { status, stdout, stderr } = await crowd.run({ args: [...args, "--json"], word: "", byPeer: false });
  if (status !== 0) throw new Error(`lore ${args.join(" ")} failed: ${stderr}`);
  return JSON.parse(stdout);
}

function readPages(store: string): Pages {
  const pages: Pages = new Map();
  for (const name of readdirSync(store).filter((each) => /^(?:page|shared)-\d+\.md$/.test(each))) {
    const text = readFileSync(join(store, name), "utf8");
    pages.set(name.slice(0, -".md".length), { text, keys: strictKeys(text) });
  }
  return pages;
}

function strictKeys(text: string) {
  try {
    return parse(/^---\n(.*?\n)---\n/s.exec(text)?.[1] ?? "") ?? undefined;
  } catch {
    return undefined;
  }
}
