export {
  type InstallModelOptions,
  type InstallModelResult,
  installModel,
} from "./use-cases/install-model.ts";
export { listModels, type ModelList } from "./use-cases/list-models.ts";
export { type RemoveModelOptions, type RemoveModelResult, removeModel } from "./use-cases/remove-model.ts";
export { searchPagesDeep, searchPassagesDeep } from "./use-cases/search-deep.ts";
