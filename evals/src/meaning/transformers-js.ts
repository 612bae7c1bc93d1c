import { execFileSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { resolveContext } from "@lore/node/internal";
import { type Embedder, GRAPH, type Model, sourceOf, TOKENIZER } from "@lore/semantic/internal";

/** The last line whose runtime sends no telemetry. */
const PACKAGE = "@huggingface/transformers@3.8.1";

/** The same model's files, run through transformers.js. It is installed in `folder`, and reads only from there. */
export async function transformersEmbedder(model: Model, folder: string): Promise<Embedder> {
  const home = join(folder, "transformers-js");
  const files = join(home, "models", "model");
  if (!existsSync(join(files, "onnx"))) await setUp(model, home, files);
  const { env, pipeline } = createRequire(join(home, "package.json"))("@huggingface/transformers");
  Object.assign(env, { allowRemoteModels: false, localModelPath: join(home, "models") });
  const extract = await pipeline("feature-extraction", "model", { dtype: "q8" });
  return { model, embed: async (text) => (await extract(text, { pooling: "mean", normalize: true })).data };
}

async function setUp(model: Model, home: string, files: string): Promise<void> {
  mkdirSync(files, { recursive: true });
  execFileSync("npm", ["install", "--silent", "--ignore-scripts", "--prefix", home, PACKAGE]);
  const source = sourceOf(model.name, resolveContext({}), () => {});
  for (const file of ["config.json", "tokenizer_config.json"]) await source.copy(file, join(files, file));
  cpSync(join(model.path, TOKENIZER), join(files, TOKENIZER));
  cpSync(join(model.path, GRAPH), join(files, "onnx", "model_quantized.onnx"));
}
