import type { Json, JsonObject } from "../json.js";

/** The fields of a resource that an upgrade reads. Edits copy the original object, so all other fields are kept. */
export interface Resource {
  urn: string;
  type: string;
  custom?: boolean;
  id?: string;
  inputs?: JsonObject;
  outputs?: JsonObject;
  parent?: string;
  /** `<provider's URN>::<provider's id>` */
  provider?: string;
  dependencies?: string[];
  propertyDependencies?: Record<string, string[] | null>;
  deletedWith?: string;
  replaceWith?: string[];
  viewOf?: string;
  additionalSecretOutputs?: string[];
  ignoreChanges?: string[];
  /** An old copy that awaits deletion. It shares its URN with the live one. */
  delete?: boolean;
  pendingReplacement?: boolean;
  protect?: boolean;
  external?: boolean;
  sourcePosition?: string;
}

export interface SecretsProvider {
  type: string;
  state?: Json;
}

/** The document that `pulumi stack export` prints. */
export interface State {
  version: number;
  deployment: {
    manifest?: { time?: string };
    secrets_providers?: SecretsProvider;
    resources?: Resource[];
    pending_operations?: { type: string; resource: Resource }[];
  } | null;
}

export const SIDES = ["inputs", "outputs"] as const;
export type Side = (typeof SIDES)[number];

export const STACK_TYPE = "pulumi:pulumi:Stack";

export function resourcesOf(state: State): Resource[] {
  return state.deployment?.resources ?? [];
}

export function stackOutputsOf(state: State): JsonObject {
  return resourcesOf(state).find(({ type }) => type === STACK_TYPE)?.outputs ?? {};
}

export function withResources(state: State, resources: Resource[]): State {
  return state.deployment ? { ...state, deployment: { ...state.deployment, resources } } : state;
}

/** Passes each resource through `change`. Returns the same state object if every resource comes back as it was. */
export function mapResources(state: State, change: (resource: Resource) => Resource): State {
  const before = resourcesOf(state);
  const after = before.map((resource) => change(resource));
  const hasChanged = after.some((resource, index) => resource !== before[index]);
  return hasChanged ? withResources(state, after) : state;
}

/** Removes `protect` from every resource. Returns the same object if no resource is protected. */
export function withoutProtection(state: State): State {
  const resources = resourcesOf(state);
  if (!resources.some(({ protect }) => protect)) return state;
  const unprotected = resources.map(({ protect, ...resource }) => resource);
  return withResources(state, unprotected);
}

/** When the state was last written. An import keeps the time that it is given. */
export function savedAt(state: State): string | undefined {
  const time = state.deployment?.manifest?.time;
  return time && Date.parse(time) > 0 ? time : undefined;
}

export function withSavedAt(state: State, time: string): State {
  const manifest = { ...state.deployment?.manifest, time };
  return { ...state, deployment: { ...state.deployment, manifest } };
}

/** An import encrypts with the secrets provider that the state names, so this chooses the key that will protect it. */
export function withSecretsProvider(state: State, provider: SecretsProvider | undefined): State {
  return { ...state, deployment: { ...state.deployment, secrets_providers: provider } };
}

export function typesIn(state: State): string[] {
  return [...new Set(resourcesOf(state).map((resource) => resource.type))];
}

/** States are plain data; this only tells the compiler so. */
export function asJson(value: State | Resource | Resource[]): Json {
  return value as unknown as Json;
}
