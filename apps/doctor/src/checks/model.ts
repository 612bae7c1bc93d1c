import { installedModels, modelsFolder, tryModel } from "@lore/semantic/internal";
import { type Finding, ok, type Subject } from "../finding.ts";

/** The model is really run. One that does not load is refused with its fix. */
export async function checkModel({ context }: Subject): Promise<Finding[]> {
  const [model] = installedModels(modelsFolder(context));
  if (!model) return [ok("model", "none is installed; only search --deep needs one")];
  await tryModel(model);
  return [ok("model", `${model.name} answers`)];
}
