import { dot } from "@lore/core/internal";
import { Encoder } from "../run/encoder.ts";
import type { Model } from "./model.ts";

/** Questions with their answers, each on another subject. */
const PAIRS = [
  ["Why does the build fail on Windows?", "Paths longer than 260 characters make the compiler stop there."],
  ["How are refunds paid out?", "Money goes back to the customer's card within five working days."],
  ["What limits the number of database connections?", "The pool holds twenty, since Postgres refuses more."],
  ["When do login sessions expire?", "A user is signed out after thirty minutes without activity."],
  ["Which font does the logo use?", "The brand's lettering is set in a bold sans-serif typeface."],
] as const;

/** Runs a model, so that one which does not work is never installed. Returns its score for unrelated texts. */
export async function tryModel(model: Model): Promise<number> {
  const encoder = await Encoder.load(model);
  const score = async (question: string, answer: string) =>
    model.role === "reranker"
      ? encoder.judge(question, answer)
      : dot(await encoder.embed(question, "query"), await encoder.embed(answer, "passage"));
  let related = 0;
  let unrelated = 0;
  try {
    for (const [question, own] of PAIRS) {
      for (const [, answer] of PAIRS) {
        if (answer === own) related += (await score(question, answer)) / PAIRS.length;
        else unrelated += (await score(question, answer)) / (PAIRS.length * (PAIRS.length - 1));
      }
    }
  } finally {
    await encoder.release();
  }
  if (!(related > unrelated)) throw new Error("it does not tell an answer from an unrelated text");
  return unrelated;
}
