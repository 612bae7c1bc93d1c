import { type ChildProcess, spawn } from "node:child_process";
import { type FSWatcher, readdirSync, readFileSync, watch } from "node:fs";
import { join } from "node:path";
import { LORE_BIN, type Workspace } from "../workspace.ts";
import type { Job } from "./jobs.ts";

/** When a process is killed. A time alone would mostly strike in Node's start-up, so the others wait for a sign of work. */
export type Doom = "any time" | "lock" | "temporary file" | "first page";

export interface Run {
  job: Job;
  status: number | null;
  stdout: string;
  stderr: string;
  timedOut: boolean;
  /** What it held when it was killed. */
  killed: { lock: boolean; temporary: boolean } | undefined;
}

interface Member {
  child: ChildProcess;
  job: Job;
  doom: Doom | undefined;
  held?: Run["killed"];
}

const TEMPORARY = /(\.lock)?\.(\d+)\.\d+\.tmp$/;

/** Runs jobs in one project, and kills none but its own children. */
export class Crowd {
  readonly store: string;
  readonly #cwd: string;
  readonly #cache: string;
  readonly #env: Workspace["env"];
  readonly #peer: string | undefined;
  readonly #random: () => number;
  readonly #members = new Map<number | undefined, Member>();
  readonly #watchers: FSWatcher[];
  #lifeMs = 300;

  constructor(workspace: Workspace, random: () => number, peer: string | undefined) {
    this.#cwd = workspace.folder("project");
    this.store = workspace.folder("project/.memory");
    this.#cache = workspace.folder("home/.cache/lore");
    this.#env = workspace.env;
    this.#peer = peer;
    this.#random = random;
    this.#watchers = [this.store, this.#cache].map((folder) =>
      watch(folder, (_, name) => this.#see(name ?? "")),
    );
  }

  run(job: Job, doom?: Doom): Promise<Run> {
    const [program, args] =
      job.byPeer && this.#peer ? [this.#peer, job.args] : [process.execPath, [LORE_BIN, ...job.args]];
    const child = spawn(program, args, { cwd: this.#cwd, env: this.#env, stdio: ["ignore", "pipe", "pipe"] });
    const member: Member = { child, job, doom };
    const started = performance.now();
    const output = { stdout: "", stderr: "" };
    for (const name of ["stdout", "stderr"] as const)
      child[name].setEncoding("utf8").on("data", (text) => (output[name] += text));
    this.#members.set(child.pid, member);
    if (doom === "any time") this.#killAfter(member, this.#lifeMs * this.#random());
    return new Promise((resolve, reject) => {
      child.on("error", reject).on("close", (status, signal) => {
        this.#members.delete(child.pid);
        if (status === 0) this.#lifeMs += (performance.now() - started - this.#lifeMs) / 10;
        const killed = signal === "SIGKILL" ? member.held : undefined;
        resolve({ job, status, ...output, timedOut: output.stderr.includes("[lock_timeout]"), killed });
      });
    });
  }

  close(): void {
    for (const watcher of this.#watchers) watcher.close();
    for (const { child } of this.#members.values()) child.kill("SIGKILL");
  }

  /** A temporary file has its maker's process id in its name, and a lock has it inside. */
  #see(name: string): void {
    const [, ofLock, pid] = TEMPORARY.exec(name) ?? [];
    const member = this.#members.get(name.endsWith(".lock") ? this.#ownerOf(name) : Number(pid));
    if (member?.doom === "lock" && name.endsWith(".lock"))
      this.#killAfter(member, this.#lifeMs * 0.05 * this.#random());
    else if (member?.doom === "temporary file" && pid && !ofLock && !name.includes(".code."))
      this.#kill(member);
    else if (name.endsWith(".md")) {
      for (const each of this.#members.values())
        if (each.doom === "first page" && name === `${each.job.slug}.md`) this.#kill(each);
    }
  }

  #killAfter(member: Member, ms: number): void {
    member.doom = undefined;
    setTimeout(() => this.#kill(member), ms).unref();
  }

  /** It looks at once, since a waiting writer soon clears a dead owner's lock. */
  #kill(member: Member): void {
    const { child } = member;
    if (member.held || !child.kill("SIGKILL")) return;
    const names = readdirSync(this.store);
    member.held = {
      lock: names.some((name) => name.endsWith(".md.lock") && this.#ownerOf(name) === child.pid),
      temporary: [...names, ...readdirSync(this.#cache)].some(
        (name) => Number(TEMPORARY.exec(name)?.[2]) === child.pid,
      ),
    };
  }

  #ownerOf(lock: string): number {
    try {
      return Number.parseInt(readFileSync(join(this.store, lock), "utf8"), 10);
    } catch {
      return Number.NaN;
    }
  }
}
