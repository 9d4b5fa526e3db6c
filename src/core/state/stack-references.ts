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
  const qualifiers = name.split("/");
  const stack = qualifiers.pop() ?? name;
  const project = qualifiers.length > 1 ? qualifiers.at(-1) : undefined;
  return { organization: qualifiers[0], project, stack };
}

/** The one organization of a self-managed backend. */
export const SELF_MANAGED = "organization";

/** Completes a name to `org/project/stack`. A name without an organization is in the default one. */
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

/** A stack's root resource with the given outputs. A state needs nothing more for a stack reference to read it. */
export function rootResource(
  project: string,
  stack: string,
  outputs: JsonObject,
): JsonObject & { urn: string; type: string } {
  return { urn: `urn:pulumi:${stack}::${project}::${STACK_TYPE}::${project}-${stack}`, type: STACK_TYPE, outputs };
}
