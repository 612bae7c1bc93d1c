import { difference, printNotes, printTable, score, withInterval } from "../report.ts";
import type { Question, RetrievalSet } from "../sets/set.ts";
import { areaUnderCurve, bootstrap, mean, pairedBootstrap } from "../statistics.ts";
import { inTurn, type LoreSearch } from "./lore.ts";
import { ndcg } from "./metrics.ts";
import { drawPhrases } from "./phrases.ts";

type Request = Parameters<LoreSearch>[0];

/** One need, asked in two ways. */
interface Contrast {
  relevant: string[];
  plain: Request;
  better: Request;
}

/** What a search shows when the store has no answer, beside what it shows when there is one. */
export async function reportUnanswerable(set: RetrievalSet, search: LoreSearch): Promise<void> {
  if (set.unanswerable.length === 0) return;
  const answerable = await inTurn(set.knownItem, ({ q }) => search({ query: q }));
  const unanswerable = await inTurn(set.unanswerable, (query) => search({ query }));
  const signs: Record<string, (result: (typeof answerable)[number]) => number> = {
    "has any hit": ({ hits }) => Number(hits.length > 0),
    "has no unmatched word": ({ unmatched }) => Number(unmatched.length === 0),
    "top score": ({ hits }) => hits[0]?.score ?? 0,
  };
  printTable(
    "Unanswerable questions",
    ["Mean of", `answerable (${answerable.length})`, `unanswerable (${unanswerable.length})`, "AUC"],
    Object.entries(signs).map(([name, sign]) => {
      const [yes, no] = [answerable.map(sign), unanswerable.map(sign)];
      return [name, score(mean(yes)), score(mean(no)), score(areaUnderCurve(yes, no))];
    }),
  );
}

export async function reportByFile({ pages, knownItem }: RetrievalSet, search: LoreSearch): Promise<void> {
  const pathAlone = [...new Set(pages.flatMap((page) => page.sources))].map((path) => ({
    relevant: pages
      .filter(({ sources }) => sources.some((source) => `${source}/`.startsWith(`${path}/`)))
      .map(({ slug }) => slug),
    plain: { query: path },
    better: { touching: [path] },
  }));
  const withWords = knownItem.flatMap(({ q, relevant }) => {
    const path = pages.find((page) => page.slug === relevant[0])?.sources[0];
    return path ? { relevant, plain: { query: `${q} ${path}` }, better: { query: q, touching: [path] } } : [];
  });
  const contrasts = { "a path alone": pathAlone, "a question and a file that its page cites": withWords };
  await reportContrasts("Search by file, nDCG@10", ["path typed as words", "--touching"], contrasts, search);
  if (pathAlone.length > 0)
    printNotes([
      "The right pages cite the path by construction, so this shows what typing it loses, not how often a path helps.",
    ]);
}

/** Whether the best hit's passage is the one that has a phrase, for phrases drawn from pages of several passages. */
export async function reportPassages({ pages }: RetrievalSet, search: LoreSearch): Promise<void> {
  const phrases = drawPhrases(pages.filter(({ body }) => body.split(/^#+ /m).length > 2));
  if (phrases.length === 0) return;
  const rows = await inTurn(Object.entries({ "as typed": "", quoted: '"' }), async ([name, quote]) => {
    const found = await inTurn(phrases, async ({ q }) => {
      const passage = (await search({ query: quote + q + quote })).hits[0]?.passage;
      return Number(
        `${passage?.anchor} ${passage?.text}`
          .toLowerCase()
          .replace(/[^\p{L}\p{N}]+/gu, " ")
          .includes(q),
      );
    });
    return [name, phrases.length, withInterval(bootstrap(found))];
  });
  printTable("The first passage has the drawn phrase", ["Phrase", "n", "share"], rows);
}

export async function reportWordings(set: RetrievalSet, search: LoreSearch): Promise<void> {
  const contrasts = threeWordings(set.knownItem).map(({ q, relevant, wordings = [] }) => ({
    relevant,
    plain: { query: q },
    better: { query: [q, ...wordings] },
  }));
  await reportContrasts(
    "One wording against three, nDCG@10",
    ["one", "three"],
    {
      [set.knownItem.some(({ wordings }) => wordings)
        ? "a question and its own rewordings"
        : "three questions with one answer"]: contrasts,
    },
    search,
  );
}

/** A question's own other wordings, or else two other questions that have the same answer. */
function threeWordings(questions: Question[]): Question[] {
  if (questions.some((question) => question.wordings))
    return questions.filter((question) => question.wordings);
  return questions.flatMap((question) => {
    const others = questions.filter(
      (other) => other !== question && other.relevant.join() === question.relevant.join(),
    );
    return others.length >= 2 ? { ...question, wordings: others.slice(0, 2).map(({ q }) => q) } : [];
  });
}

async function reportContrasts(
  title: string,
  ways: string[],
  groups: Record<string, Contrast[]>,
  search: LoreSearch,
): Promise<void> {
  const filled = Object.entries(groups).filter(([, contrasts]) => contrasts.length > 0);
  const rows = await inTurn(filled, async ([name, contrasts]) => {
    const scoresOf = (way: "plain" | "better") =>
      inTurn(contrasts, async (contrast) => ndcg((await search(contrast[way])).slugs, contrast.relevant));
    const [plain, better] = [await scoresOf("plain"), await scoresOf("better")];
    return [
      name,
      contrasts.length,
      score(mean(plain)),
      score(mean(better)),
      difference(pairedBootstrap(better, plain)),
    ];
  });
  if (rows.length > 0) printTable(title, ["", "n", ...ways, "gain"], rows);
}
