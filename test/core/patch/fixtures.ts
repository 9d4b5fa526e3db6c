import { applyPatches } from "../../../src/core/patch/apply-patches.js";
import { planSchema } from "../../../src/core/rules/plan.js";
import { type Resource, resourcesOf, type State } from "../../../src/core/state/state.js";

export const WIDGET = "acme:index:Widget";
export const PROVIDER = "pulumi:providers:acme";

export const urn = (type: string, name: string) => `urn:pulumi:dev::app::${type}::${name}`;

export function provider(version = "1.0.0", settings = {}): Resource {
  const name = `default_${version.replaceAll(".", "_")}`;
  return { urn: urn(PROVIDER, name), type: PROVIDER, custom: true, id: "p", inputs: { ...settings, version } };
}

export function widget(name: string, fields: Partial<Resource> = {}, home = provider()): Resource {
  const type = fields.type ?? WIDGET;
  return { urn: urn(type, name), type, custom: true, id: name, provider: `${home.urn}::${home.id}`, ...fields };
}

export const stateOf = (...resources: Resource[]): State => ({ version: 3, deployment: { resources } });

/** A patch for widgets at 2.0.0, as the plan parser gives it. */
export function patchOf(operations: object | object[], rest: object = {}) {
  const patch = { id: "fix", reason: "why", at: "2.0.0", types: [WIDGET], operations: [operations].flat(), ...rest };
  return planSchema.parse({ formatVersion: 1, provider: "acme", patches: [patch] }).patches[0];
}

export function patchAll(resources: Resource[], operations: object | object[], rest?: object) {
  const result = applyPatches(stateOf(...resources), [patchOf(operations, rest)], "acme", "2.0.0");
  return { ...result, resources: resourcesOf(result.state) };
}

/** Patches one widget on 1.0.0. */
export function patchOne(fields: Partial<Resource>, operations: object | object[], rest?: object) {
  const result = patchAll([provider("1.0.0", { region: "north" }), widget("web", fields)], operations, rest);
  return { ...result, resource: result.resources[1], discards: result.notices.map(({ message }) => message) };
}
