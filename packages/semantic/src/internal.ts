// For lore's own apps and evals, which are released together with this package. Any release may change it.
export { modelsFolder } from "./models/folder.ts";
export { GRAPH, installedModels, type Model, TOKENIZER } from "./models/model.ts";
export { RUNTIME_VERSION } from "./models/runtime.ts";
export { sourceOf } from "./models/source.ts";
export { tryModel } from "./models/try-model.ts";
export { convertBert } from "./onnx/bert.ts";
export { Encoder } from "./run/encoder.ts";
export { DEFAULT_MODEL } from "./use-cases/install-model.ts";
export { type Embedder, meaningOf } from "./vectors/meaning.ts";
export { VectorFile } from "./vectors/vector-file.ts";
