import { LoreError } from "@lore/core";
import { nearest, shellWord } from "@lore/core/internal";
import type { LoreOptions } from "@lore/node";
import { resolveContext } from "@lore/node/internal";
import { modelsFolder, removeAbandoned, removeFolder } from "../models/folder.ts";
import { installedModels } from "../models/model.ts";
import { runtimeFolder } from "../models/runtime.ts";
import { listModels, type ModelList } from "./list-models.ts";

export interface RemoveModelOptions extends LoreOptions {
  /** Its name, with or without the owner. */
  model: string;
}

export interface RemoveModelResult extends ModelList {
  removed: string;
}

/** The runtime goes with the last model. */
export async function removeModel(options: RemoveModelOptions): Promise<RemoveModelResult> {
  const folder = modelsFolder(resolveContext(options));
  const models = installedModels(folder);
  const namesakes = models.filter(({ name }) => name.endsWith(`/${options.model}`));
  const model =
    models.find(({ name }) => name === options.model) ?? (namesakes.length === 1 ? namesakes[0] : undefined);
  if (!model) {
    const near = nearest(
      options.model,
      models.map(({ name }) => name),
    );
    const fix = near ? `lore model remove ${shellWord(near)}` : "lore model list";
    throw new LoreError("unknown_model", `"${options.model}" names no one installed model`, fix);
  }
  removeFolder(model.path);
  if (models.length === 1) removeFolder(runtimeFolder(folder));
  removeAbandoned(folder);
  return { removed: model.name, ...(await listModels(options)) };
}
