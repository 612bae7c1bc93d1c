import { FILLER, project } from "./project.ts";

export const POOL = `export class Pool {
  acquire() { return 'a'; }
}

export function drain() {
  return 1;
}
`;

/** A committed, tracked store whose one page, `page`, cites this source and is found by "walrus". */
export function cited(source, body = "") {
  const p = project({ "src/pool.ts": POOL, ".gitignore": "*.log\n" });
  p.lore(["init", "--mode", "tracked"]);
  const result = p.lore([
    "write",
    "--slug",
    "page",
    "--title",
    "Walrus",
    "--kind",
    "bug",
    "--source",
    source,
    "--body",
    `${FILLER}\n\n${body}`,
  ]);
  if (result.status !== 0) throw new Error(result.stderr);
  p.commit();
  return p;
}

export const verdictOf = (p) => p.json(["search", "walrus"]).hits[0].freshness;
