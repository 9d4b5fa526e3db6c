import fc from "fast-check";
import { expect, test } from "vitest";
import { applyPatches } from "../../../src/core/patch/apply-patches.js";
import { parseState } from "../../../src/core/state/parse-state.js";
import { pinProvider } from "../../../src/core/state/pin.js";
import { bridgeParameters, providerResources, useOf } from "../../../src/core/state/providers.js";
import { mask, reveal, SIGNATURE } from "../../../src/core/state/secrets.js";
import { resourcesOf } from "../../../src/core/state/state.js";
import { patchOf } from "../patch/fixtures.js";
import { CANARY, KEYS, plainValue, RESOURCE_REFERENCE, SEEDED, states, TYPES } from "./arbitraries.js";

function referencesIn(value) {
  if (typeof value !== "object" || value === null) return [];
  return value[SIGNATURE] === RESOURCE_REFERENCE ? [value.urn] : Object.values(value).flatMap(referencesIn);
}

/** What an import checks, and that URNs agree with types. A forgotten resource stays in values and descendants' URNs. */
function faultsIn(state, { forgets = false } = {}) {
  const faults = [];
  const [urns, providers] = [new Set(), new Set()];
  for (const each of resourcesOf(state)) {
    const links = [each.parent, each.deletedWith, each.dependencies, Object.values(each.propertyDependencies ?? {})];
    const held = forgets ? [] : referencesIn(reveal([each.inputs, each.outputs]));
    const unresolved = [links, held].flat(3).filter((urn) => urn && !urns.has(urn));
    faults.push(...unresolved.map((urn) => `${each.urn} comes before ${urn}`));
    if (each.provider && !providers.has(each.provider)) faults.push(`${each.urn} comes before its provider`);
    if (urns.has(each.urn) && !each.delete) faults.push(`${each.urn} is there twice`);
    const types = each.urn.split("::")[2].split("$");
    if (types.pop() !== each.type) faults.push(`${each.urn} is not a ${each.type}`);
    const ancestry = each.parent?.split("::")[2].replace("pulumi:pulumi:Stack", "") ?? "";
    if (!forgets && types.join("$") !== ancestry) faults.push(`${each.urn} is no child of ${each.parent}`);
    urns.add(each.urn);
    providers.add(`${each.urn}::${each.id}`);
  }
  return faults;
}

const envelopeOf = (state) => ({ ...state, deployment: { ...state.deployment, resources: [] } });
const futureFieldsOf = (state) => resourcesOf(state).flatMap((each) => each.futureField ?? []);

test("the generated states are valid, and reading one keeps all of it", () => {
  fc.assert(
    fc.property(states, (state) => {
      expect(faultsIn(state)).toEqual([]);
      expect(JSON.stringify(state)).toContain(CANARY);
      expect(parseState(JSON.stringify(state), "state.json")).toEqual(state);
    }),
    SEEDED,
  );
});

const pins = fc.record({
  version: fc.constantFrom("1.4.2", "2.0.0", "3.0.0", "3.0.0-rc.1"),
  spared: fc.constantFrom(undefined, "1.0.0", "2.0.0"),
});

test("a re-pin keeps references, secrets and unknown fields, and is idempotent", () => {
  fc.assert(
    fc.property(states, pins, (state, { version, spared }) => {
      const original = structuredClone(state);
      const pin = (given) => pinProvider(given, "acme", version, (recorded) => recorded !== spared);
      const pinned = pin(state);

      expect(faultsIn(pinned)).toEqual([]);
      expect(JSON.stringify(mask(pinned))).not.toContain(CANARY);
      expect(pin(pinned)).toEqual(pinned);
      expect(envelopeOf(pinned)).toEqual(envelopeOf(state));
      expect(futureFieldsOf(pinned)).toEqual(futureFieldsOf(state));
      expect(useOf(pinned, "other")).toEqual(useOf(state, "other"));
      for (const provider of providerResources(pinned, "acme")) {
        expect([version, spared]).toContain(provider.inputs.version);
        expect(provider.outputs.version).toBe(provider.inputs.version);
        expect(bridgeParameters(provider)?.remote.version ?? provider.inputs.version).toBe(provider.inputs.version);
      }
      expect(state).toEqual(original);
    }),
    SEEDED,
  );
});

const key = fc.constantFrom(...KEYS);
const path = fc.tuple(key, fc.constantFrom("", "", ".a", "[*]", "[*].b")).map((parts) => parts.join(""));
const transfer = fc.record({ from: key, to: fc.constantFrom("moved", "nested.moved"), secret: fc.boolean() });
const using = fc.constantFrom("wrapList", "keysToList", "toString", "toNumber", "jsonEncode", "jsonDecode");

const operations = fc.oneof(
  fc.record({ remove: fc.record({ path }) }),
  fc.record({ set: fc.record({ path, value: plainValue }) }),
  fc.record({ set: fc.record({ path, setting: fc.constant("token") }) }),
  fc.record({ move: transfer }),
  fc.record({ copy: transfer }),
  fc.record({ convert: fc.record({ path, using }) }),
  fc.constantFrom(
    { convert: { path: "a", using: "unwrapList" } },
    { setSchemaVersion: { to: 2 } },
    { rewriteId: { pattern: "^id-", with: "new/" } },
    { retargetProvider: { version: "2.0.0" } },
  ),
  fc.constant({ renameType: { from: TYPES[0], to: "acme:v2:Widget" } }),
  fc.constant({ forget: {} }),
);

const guards = fc.constantFrom(
  {},
  { when: { path: "a", is: "present", in: "outputs" } },
  { detect: { path: "b", is: "absent", in: "outputs" } },
);

/** `[[x]]` has two lists to unwrap, and no rule can tell the second run from the first. */
const hasListInList = (state) => JSON.stringify(reveal(state)).includes('"a":[[');

test("a patch keeps references, secrets and unknown fields, and is idempotent", () => {
  fc.assert(
    fc.property(states, operations, guards, (state, operation, guard) => {
      fc.pre(operation.convert?.using !== "unwrapList" || !hasListInList(state));
      const original = structuredClone(state);
      const patch = (given) => applyPatches(given, [patchOf(operation, { types: TYPES, ...guard })], "acme", "2.0.0");
      const { state: patched, applied, notices } = patch(state);

      expect(faultsIn(patched, { forgets: "forget" in operation })).toEqual([]);
      expect(JSON.stringify([mask(patched), applied, notices])).not.toContain(CANARY);
      expect(patch(patched).state).toEqual(patched);
      expect(envelopeOf(patched)).toEqual(envelopeOf(state));
      if (!operation.forget) expect(futureFieldsOf(patched)).toEqual(futureFieldsOf(state));
      expect(state).toEqual(original);
    }),
    { ...SEEDED, numRuns: 600 },
  );
});
