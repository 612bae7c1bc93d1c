import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { pick, seededRandom } from "../random.ts";
import type { Workspace } from "../workspace.ts";
import { Crowd, type Doom, type Run } from "./crowd.ts";
import { type Audit, audit } from "./invariants.ts";
import { type Job, Jobs, SHARED_PAGES, SOURCE } from "./jobs.ts";

const DOOMED_SHARE = 0.7;

export interface Size {
  processes: number;
  kills: number;
  seed: number;
}

export interface Outcome extends Audit {
  processes: number;
  runs: Run[];
}

/** Keeps `processes` running on one store until `kills` have been killed. `peer` is pagelore's program, which is never killed. */
export async function runArm(
  { processes, kills, seed }: Size,
  workspace: Workspace,
  peer?: string,
): Promise<Outcome> {
  const random = seededRandom(seed);
  const [crowd, jobs] = [new Crowd(workspace, random, peer), new Jobs(random)];
  writeFileSync(join(crowd.store, "..", SOURCE), "cited\n");
  const runs: Run[] = [];
  let killed = 0;
  const run = async (job: Job, doom?: Doom) => {
    const done = await crowd.run(job, doom);
    runs.push(done);
    if (done.status === 0) jobs.acknowledge(job);
    if (done.killed && ++killed % 100 === 0) console.error(`${killed} killed`);
  };
  const work = async () => {
    while (killed < kills) {
      const job = jobs.next({ withPeer: peer !== undefined });
      await run(job, job.byPeer || random() > DOOMED_SHARE ? undefined : pick(doomsFor(job), random));
    }
  };
  try {
    for (const slug of SHARED_PAGES) await run(jobs.create(slug));
    await Promise.all(Array.from({ length: processes }, work));
    // Whatever the dead left behind, the next writer gets in.
    const last = SHARED_PAGES.map((slug) => jobs.amend(slug));
    for (const job of last) await run(job);
    const shutOut = runs.filter(({ job, status }) => last.includes(job) && status !== 0);
    const found = await audit(runs, crowd, { withPeer: peer !== undefined });
    found.violations.push(...shutOut.map(({ job }) => `${job.slug} could not be written afterwards`));
    return { processes, runs, ...found };
  } finally {
    crowd.close();
  }
}

function doomsFor({ slug, supersedes }: Job): Doom[] {
  if (slug === undefined) return ["any time", "temporary file", "temporary file"];
  if (supersedes) return ["lock", "temporary file", "first page", "first page"];
  return ["any time", "lock", "lock", "temporary file", "temporary file", "first page"];
}
