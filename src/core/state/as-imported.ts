import { isEmpty } from "../json.js";
import { type Resource, resourcesOf, type State, withResources } from "./state.js";

/** What an import is expected to store: the CLI leaves out a resource's empty fields. */
export function asImported(state: State): State {
  const stored = (resource: Resource): Resource =>
    Object.fromEntries(Object.entries(resource).filter(([, value]) => !isEmpty(value))) as Resource;
  return withResources(state, resourcesOf(state).map(stored));
}
