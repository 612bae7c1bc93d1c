// One variant's own work for one question, in a fresh process: load it, embed, and rerank if it does.
import { VARIANTS } from "./variants.ts";

const RERANKED_PAGES = 10;
const [name = "", folder = "", question = "", page = ""] = process.argv.slice(2);

VARIANTS[name]?.(folder).then(async ({ embedder, judge }) => {
  await embedder.embed(question, "query");
  for (let count = 0; judge && count < RERANKED_PAGES; count++) await judge(question, page);
});
