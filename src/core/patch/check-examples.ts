import { isDeepStrictEqual } from "node:util";
import semver from "semver";
import { isObject, type Json, type JsonObject, mapValues } from "../json.js";
import type { Patch } from "../rules/plan.js";
import { providerType, referenceTo } from "../state/providers.js";
import { isSecret, seal, unseal } from "../state/secrets.js";
import { type Resource, resourcesOf, type State } from "../state/state.js";
import { applyPatches } from "./apply-patches.js";

type PatchExample = Patch["examples"][number];

/** Examples write a secret as `{ $secret: value }`. */
const SECRET_KEY = "$secret";

/**
 * Runs a patch's examples and says what is wrong: a result other than the one given, or a second run that edits again.
 */
export function checkExamples(patch: Patch, provider: string): string[] {
  return patch.examples.flatMap((example, index) => {
    const problem = checkExample(patch, provider, example);
    return problem ? [`${patch.id}, example ${index + 1}: ${problem}`] : [];
  });
}

function checkExample(patch: Patch, provider: string, example: PatchExample): string | undefined {
  const before = { type: patch.types[0] ?? "", id: "id", inputs: {}, outputs: {}, ...example.before };
  if (before.type.includes("*")) return "needs a type, since the patch names a pattern";

  const once = applyPatches(stateWith(before, example, patch, provider), [patch], provider, patch.at);
  const result = resourcesOf(once.state)[1];
  const actual = result && {
    type: result.type,
    id: result.id,
    inputs: toExample(result.inputs ?? {}),
    outputs: toExample(result.outputs ?? {}),
  };
  const expected = example.after ? { ...before, ...example.after } : undefined;
  if (!isDeepStrictEqual(actual, expected)) {
    return `gives ${JSON.stringify(actual ?? null)}, not ${JSON.stringify(expected ?? null)}`;
  }
  const twice = applyPatches(once.state, [patch], provider, patch.at);
  return twice.applied.length > 0 ? "applying the patch a second time changes the result" : undefined;
}

/** A state of two resources: a provider on the oldest version that the patch is for, and the example's resource. */
function stateWith(
  before: Required<PatchExample["before"]>,
  example: PatchExample,
  patch: Patch,
  provider: string,
): State {
  const urn = (type: string, name: string): string => `urn:pulumi:stack::project::${type}::${name}`;
  const version = semver.minVersion(patch.from ?? "*")?.version ?? "0.0.0";
  const type = providerType(provider);
  const providerResource: Resource = {
    urn: urn(type, "home"),
    type,
    id: "home",
    inputs: { ...example.settings, version },
  };
  // If the example is itself a provider, its name gives it a version, in case its inputs have none.
  const name = before.type === type ? `default_${version.replaceAll(".", "_")}` : "example";
  const subject: Resource = {
    urn: urn(before.type, name),
    type: before.type,
    custom: true,
    id: before.id,
    inputs: fromExample(before.inputs) as JsonObject,
    outputs: fromExample(before.outputs) as JsonObject,
    provider: referenceTo(providerResource),
  };
  return { version: 3, deployment: { resources: [providerResource, subject] } };
}

function fromExample(value: Json): Json {
  if (Array.isArray(value)) return value.map(fromExample);
  if (!isObject(value)) return value;
  return SECRET_KEY in value ? seal(value[SECRET_KEY] ?? null) : mapValues(value, fromExample);
}

function toExample(value: Json): Json {
  if (isSecret(value)) return { [SECRET_KEY]: unseal(value) };
  if (Array.isArray(value)) return value.map(toExample);
  return isObject(value) ? mapValues(value, toExample) : value;
}
