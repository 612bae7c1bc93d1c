import { FACT_ID, FACTS_FILE, findFact, planForget, splitScope } from "@lore/core/internal";
import { changeFacts } from "../facts/change-facts.ts";
import { describeFact, type FactSummary } from "../facts/describe.ts";
import { logEvent } from "../log/log.ts";
import { openScopes, type ScopeOptions } from "../store/open.ts";
import { StoreFile } from "../store/store-file.ts";

export interface ForgetOptions extends ScopeOptions {
  /** The fact's text, a part of it that no other has, or its id. A part names a global fact only with that scope. */
  fact: string;
}

export interface ForgetResult extends FactSummary {
  path: string;
}

/** Moves a fact to the journal. With no scope it looks in the project's store, then in the global one. */
export async function forgetFact(options: ForgetOptions): Promise<ForgetResult> {
  const typed = options.fact.trim();
  const split = splitScope(typed);
  const { scope, name } = FACT_ID.test(split.name) ? split : { scope: undefined, name: typed };
  const { stores, context } = await openScopes({ ...options, scope: scope ?? options.scope });
  const files = stores.map((each) => ({ scope: each.scope, text: new StoreFile(each, FACTS_FILE).read() }));
  const fact = findFact(name, files, scope ?? options.scope);
  const store = stores.find((each) => each.scope === fact.scope) ?? stores[0];
  const { retired } = await changeFacts(store, context, "Forgotten", (file) => planForget(file, fact));
  const summary = describeFact(fact, store.scope);
  logEvent(store, context, "forget", { id: summary.id });
  return { ...summary, text: retired[0]?.text ?? "", path: new StoreFile(store, FACTS_FILE).path };
}
