import { createHash } from "node:crypto";
import { readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { LoreError } from "@lore/core";
import { type Config, convertBert } from "../onnx/bert.ts";
import { GRAPH, type Manifest, TOKENIZER } from "./model.ts";
import type { Source } from "./source.ts";

/** An English vocabulary has about 30,000 tokens. */
const LARGEST_ENGLISH_VOCABULARY = 100_000;

/** Nothing if the source has no such model. */
export async function readConfig(source: Source, staging: string): Promise<Config | undefined> {
  return readJson(source, "config.json", staging);
}

/** Brings a model's graph and tokenizer into a folder, and says what can be told without running it. */
export async function fetchModel(
  source: Source,
  config: Config,
  staging: string,
): Promise<Omit<Manifest, "installed" | "baseline">> {
  const { name } = source;
  if (config.architectures?.some((kind) => kind.endsWith("ForSequenceClassification")))
    throw new Error("it is a classifier or a reranker, and lore needs a model that embeds sentences");
  const tokenizer = await readJson<object>(source, TOKENIZER, staging);
  if (!tokenizer) throw lacking(TOKENIZER, source);
  writeFileSync(join(staging, TOKENIZER), JSON.stringify(tokenizer));
  await fetchGraph(source, config, join(staging, GRAPH));
  const pooling = await readJson<{ pooling_mode_cls_token?: boolean }>(
    source,
    "1_Pooling/config.json",
    staging,
  );
  const hash = createHash("sha256");
  for (const file of [GRAPH, TOKENIZER]) hash.update(readFileSync(join(staging, file)));
  return {
    format: 1,
    name,
    hash: hash.digest("hex").slice(0, 16),
    files: Object.fromEntries([GRAPH, TOKENIZER].map((file) => [file, statSync(join(staging, file)).size])),
    multilingual: (config.vocab_size ?? 0) > LARGEST_ENGLISH_VOCABULARY,
    // These two families need what only their model cards say.
    pooling: (pooling?.pooling_mode_cls_token ?? /\bbge-/i.test(basename(name))) ? "first" : "mean",
    prefixes: /\be5-/i.test(basename(name))
      ? { query: "query: ", passage: "passage: " }
      : { query: "", passage: "" },
  };
}

/** The smallest and quickest form that the source has. */
async function fetchGraph(source: Source, config: Config, to: string): Promise<void> {
  if (await source.copy("onnx/model_quantized.onnx", to)) return;
  if (config.model_type === "bert" && (await source.copy("model.safetensors", to)))
    return writeFileSync(to, convertBert(readFileSync(to), config));
  if ((await source.copy("onnx/model.onnx", to)) || (await source.copy(GRAPH, to))) return;
  throw lacking("ONNX file, nor the safetensors of a BERT model", source);
}

async function readJson<T>(source: Source, file: string, staging: string): Promise<T | undefined> {
  const path = join(staging, "fetched.json");
  try {
    return (await source.copy(file, path)) ? JSON.parse(readFileSync(path, "utf8")) : undefined;
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    throw new LoreError(
      "model_unusable",
      `${file} of ${source.name} is not JSON`,
      "lore model install, for the default",
    );
  } finally {
    rmSync(path, { force: true });
  }
}

function lacking(what: string, { name, advice }: Source): LoreError {
  return new LoreError("model_unusable", `${name} gives no ${what}`, advice);
}
