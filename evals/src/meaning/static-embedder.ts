import { existsSync, openSync, readFileSync, readSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Tokenizer } from "@huggingface/tokenizers";
import { type Embedder, Encoder, type Model, TOKENIZER } from "@lore/semantic/internal";

/** The constant of smooth inverse frequency, which weighs a token by how rare it is. */
const SMOOTHING = 1e-4;
const WIDTH = 384;

/** A table of one vector for each token, distilled from a transformer as model2vec does. It reads only the rows that it needs. */
export async function staticEmbedder(model: Model, folder: string): Promise<Embedder> {
  const path = join(folder, `static-${model.hash}.table`);
  const tokenizer = new Tokenizer(JSON.parse(readFileSync(join(model.path, TOKENIZER), "utf8")), {});
  if (!existsSync(path)) writeFileSync(path, await distil(model, tokenizer));
  const table = openSync(path, "r");
  const row = new Float32Array(WIDTH);
  return {
    model: { multilingual: false, baseline: 0 },
    async embed(text) {
      const sum = new Float32Array(WIDTH);
      for (const id of tokenizer.encode(text, { add_special_tokens: false }).ids) {
        readSync(table, row, 0, row.byteLength, id * row.byteLength);
        for (let at = 0; at < WIDTH; at++) sum[at] = (sum[at] ?? 0) + (row[at] ?? 0);
      }
      const length = Math.hypot(...sum) || 1;
      return sum.map((value) => value / length);
    },
  };
}

async function distil(model: Model, tokenizer: Tokenizer): Promise<Float32Array> {
  const encoder = await Encoder.load(model);
  const [opening = 0, closing = 0] = encoder.tokenize("");
  const count = tokenizer.get_vocab().size;
  const table = new Float32Array(count * WIDTH);
  const centre = new Float32Array(WIDTH);
  for (let id = 0; id < count; id++) {
    (await encoder.run([opening, id, closing])).forEach((value, at) => {
      table[id * WIDTH + (at % WIDTH)] = (table[id * WIDTH + (at % WIDTH)] ?? 0) + value;
      centre[at % WIDTH] = (centre[at % WIDTH] ?? 0) + value / count;
    });
  }
  // From "the" on, the vocabulary is in order of frequency, so Zipf's law gives each token's.
  const commonest = tokenizer.token_to_id("the") ?? 0;
  return table.map((value, at) => {
    const rank = Math.max(1, Math.floor(at / WIDTH) - commonest + 1);
    return ((value - (centre[at % WIDTH] ?? 0)) * SMOOTHING) / (SMOOTHING + 1 / (rank * Math.log(count)));
  });
}
