import { readdirSync } from "node:fs";
import { join } from "node:path";
import { compareText } from "@lore/core/internal";
import { attempt, entryAt, readPlainFile } from "@lore/node/internal";

export const MANIFEST = "lore-model.json";
export const GRAPH = "model.onnx";
export const TOKENIZER = "tokenizer.json";

/** An embedder gives each text a vector. A reranker judges a question and a passage together. */
export type Role = "embedder" | "reranker";

/** What an install learns of a model. */
export interface Manifest {
  format: 1;
  name: string;
  role: Role;
  /** Of its files. Cached vectors are filed under it. */
  hash: string;
  /** The size of each file. */
  files: Record<string, number>;
  installed: string;
  /** Otherwise it knows only English. */
  multilingual: boolean;
  pooling: "mean" | "first";
  prefixes: { query: string; passage: string };
  /** The similarity that it gives to texts that have nothing in common. */
  baseline: number;
}

export interface Model extends Manifest {
  path: string;
}

/** The latest first. */
export function installedModels(folder: string): Model[] {
  return (attempt(() => readdirSync(folder)) ?? [])
    .filter((name) => !name.startsWith("."))
    .flatMap((name) => readModel(join(folder, name)) ?? [])
    .sort((a, b) => compareText(b.installed, a.installed));
}

/** In each role, the one that was installed last is used. */
export function activeModel(models: readonly Model[], role: Role): Model | undefined {
  return models.find((model) => model.role === role);
}

export function folderNameOf(name: string): string {
  return `model--${name.replaceAll("/", "--").replace(/[^\w.-]/g, "_")}`;
}

export function isWhole({ path, files }: Model): boolean {
  return Object.entries(files).every(([name, size]) => entryAt(join(path, name))?.size === size);
}

function readModel(path: string): Model | undefined {
  try {
    const manifest = JSON.parse(readPlainFile(join(path, MANIFEST))?.toString() ?? "");
    return manifest.format === 1 ? { ...manifest, path } : undefined;
  } catch {
    return undefined;
  }
}
