import { type JsonObject, objectOr } from "../json.js";
import { resourcesOf, STACK_TYPE, type State } from "./state.js";

const STACK_REFERENCE_TYPE = "pulumi:pulumi:StackReference";

export interface StackName {
  organization?: string;
  project?: string;
  stack: string;
}

/** Reads `stack`, `org/stack` or `org/project/stack`. */
export function parseStackName(name: string): StackName {
  const [stack = name, ...qualifiers] = name.split("/").reverse();
  return { organization: qualifiers.at(-1), project: qualifiers.length > 1 ? qualifiers[0] : undefined, stack };
}

/** The one organization of a self-managed backend. */
export const SELF_MANAGED = "organization";

/** `org/project/stack`. A name without an organization is in the default one. */
export function fullNameOf(name: string, project: string, defaultOrganization = SELF_MANAGED): string {
  const given = parseStackName(name);
  return [given.organization ?? defaultOrganization, given.project ?? project, given.stack].join("/");
}

export interface StackReference {
  name: string;
  /** The other stack's outputs as of the last deployment of this one. */
  outputs: JsonObject;
}

export function stackReferencesIn(state: State): StackReference[] {
  return resourcesOf(state)
    .filter((resource) => resource.type === STACK_REFERENCE_TYPE && !resource.delete)
    .map(({ id = "", inputs, outputs }) => ({
      name: typeof inputs?.name === "string" ? inputs.name : id,
      outputs: objectOr(outputs?.outputs),
    }));
}

/** The least that a stack reference needs to find: a root resource with outputs. */
export function rootResource(
  project: string,
  stack: string,
  outputs: JsonObject,
): JsonObject & { urn: string; type: string } {
  return { urn: `urn:pulumi:${stack}::${project}::${STACK_TYPE}::${project}-${stack}`, type: STACK_TYPE, outputs };
}
