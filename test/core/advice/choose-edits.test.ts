import { describe, expect, test } from "vitest";
import { chooseEdits, NO_CHOICE } from "../../../src/core/advice/choose-edits.js";
import { UNKNOWN } from "../../../src/core/gate/leaves.js";
import { SchemaChange } from "../../../src/core/rewrite/schema-change.js";
import { compactSchema } from "../../../src/core/state/schema.js";
import { seal } from "../../../src/core/state/secrets.js";
import { failureOf, previewOf, said, step, upgradeOf, WEB } from "../gate/fixtures.js";
import { PROVIDER, patchOf, urn, WIDGET } from "../patch/fixtures.js";
import { BOOLEAN, NUMBER, STRING } from "../repair/fixtures.js";

const schemaWith = (inputProperties, outputs = {}) =>
  compactSchema({ resources: { [WIDGET]: { inputProperties, properties: { ...inputProperties, ...outputs } } } }, "s");
const COMMON = { size: NUMBER, tier: STRING };
const TARGET = schemaWith(
  { ...COMMON, address: STRING, locked: BOOLEAN, replicas: { ...NUMBER, default: 3 } },
  { algorithm: STRING },
);

/** `note` deprecates `host` in the old schema. `before` and `after` have the resources' fields, by name. */
function evidenceOf({ note = undefined, anomalies = [], extra = [], preview = undefined, ...states }) {
  const host = { ...STRING, deprecationMessage: note };
  const old = schemaWith({ ...COMMON, host, algorithm: STRING, on: BOOLEAN, retries: NUMBER });
  const { start, hops, bumps } = upgradeOf(states);
  hops[0].hop.extra = extra;
  return { start, hops, preview, anomalies, change: new SchemaChange(bumps[0], { old, target: TARGET }) };
}

/** A widget that was deployed with these inputs, and to which the refresh gives these outputs. */
const deployed = (inputs, outputs = {}) => ({
  before: { web: { inputs, outputs: inputs } },
  after: { web: { outputs } },
});
const changing = (name, ...values) => ({ kind: "update", cause: "release", urn: urn(WIDGET, name), values });
const giving = (inputs) => previewOf(step("same", { inputs }));
const choose = (...stacks) => chooseEdits(NO_CHOICE, stacks.map(evidenceOf));

function brief({ candidates }) {
  return candidates.map(({ operation, path, value }) => {
    if (!operation) return `${path.join(".")} = ${value}`;
    const { move, remove, renameType } = operation;
    if (renameType) return `type → ${renameType.to}`;
    return move ? `${move.from} → ${move.to}` : `remove ${remove.path}`;
  });
}

const MOVED = deployed({ host: "a" }, { address: "a" });
const noted = (note) => ({ ...deployed({ host: "a" }), note });
const NEW_DEFAULT = { ...deployed({}), anomalies: [changing("web", { path: "size", before: 1, after: 2 })] };
const withChange = (value, more = {}) => ({ ...deployed({}), anomalies: [{ ...changing("web", value), ...more }] });
const explaining = { rewrites: [{ at: "2.0.0", types: [WIDGET], operations: [{ explain: { path: "host" } }] }] };

test.each([
  ["a new default", NEW_DEFAULT, "size = 1"],
  ["an input that is now computed", deployed({ algorithm: "RSA" }, { algorithm: "RSA" }), "remove algorithm"],
  ["a value that the refresh has moved", MOVED, "host → address"],
  ["a secret that the refresh has moved", deployed({ host: seal("a") }, { address: seal("a") }), "host → address"],
  ["a deprecation that names a successor", noted("Use `address`."), "host → address"],
  ["an input that is ignored only beside its successor", noted("It is ignored if address is set."), "host → address"],
  ["a type that a repair has renamed", { extra: [patchOf({ renameType: { to: "a:b:C" } })] }, "type → a:b:C"],
  ["a refused setting", { extra: [patchOf({ remove: { path: "key" } }, { types: [PROVIDER] })] }, "remove key"],
])("%s is evidence for an edit", (_, stack, expected) => {
  expect(brief(choose(stack))).toEqual([expected]);
});

test.each([
  ["an input that is just gone", deployed({ host: "a" })],
  ["an input that is computed with another value", deployed({ algorithm: "RSA" }, { algorithm: "ECDSA" })],
  ["a value that two properties have gained", deployed({ host: "a" }, { address: "a", tier: "a" })],
  ["a flag that agrees with another", deployed({ on: true }, { locked: true })],
  ["a value that is another property's default", deployed({ retries: 3 }, { replicas: 3 })],
  ["a successor of another kind", noted("Use replicas.")],
  ["a successor that is given too", { ...deployed({ host: "a", tier: "b" }), note: "Use tier." }],
  ["an input that is only sometimes ignored", noted("This is ignored when the widget is private.")],
  ["a removal that a plan explains", { ...MOVED, plan: explaining }],
  ["a change of a given input", { ...NEW_DEFAULT, ...deployed({ size: 1 }) }],
  ["a secret", withChange({ path: "tier", before: "[secret]", after: "b" })],
  ["a value that becomes unknown", withChange({ path: "tier", before: "a", after: "[unknown]" })],
  ["drift", withChange({ path: "tier", before: "a", after: "b" }, { kind: "drift", cause: "cloud" })],
])("%s is evidence for none", (_, stack) => {
  expect(choose(stack)).toBe(NO_CHOICE);
});

test("an edit to a type needs the evidence of every stack that gives the input", () => {
  expect([brief(choose(MOVED, deployed({ host: "b" }))), brief(choose(MOVED, deployed({})))]).toEqual([
    [],
    ["host → address"],
  ]);
});

test("no value is written for a name that a rename will supply", () => {
  const anomalies = [changing("web", { path: "address", before: "a" })];
  expect(brief(choose({ ...MOVED, anomalies }))).toEqual(["host → address"]);
});

test("a renamed type needs an alias only if the target does not claim it", () => {
  const renaming = (type) => ({ extra: [patchOf({ renameType: { to: "a:b:C" } }, { types: [type] })] });
  expect(choose(renaming("acme:index:Gone"), renaming(WIDGET)).needs.aliased).toEqual(["acme:index:Gone"]);
});

describe("the next rehearsal", () => {
  const afterRehearsal = (stack, next) =>
    chooseEdits(choose(stack), [evidenceOf({ ...stack, anomalies: [], ...next })]);
  const at = (path, after) => ({ anomalies: [changing("web", { path, before: "[secret]", after })] });
  const failing = (message, where) => ({ preview: failureOf(said(message, "error", where)) });
  const COMPUTED = deployed({ algorithm: "RSA" }, { algorithm: "RSA" });
  const DEFAULTED = { before: { ...MOVED.before, other: { inputs: { host: "b", __defaults: ["host"] } } } };
  const withOther = { ...DEFAULTED, after: { ...MOVED.after, other: {} } };
  const ofBoth = previewOf(
    step("same", { inputs: { address: "a" } }),
    step("same", { urn: urn(WIDGET, "other"), inputs: {} }),
  );

  test.each([
    ["a value that has cured its anomaly", NEW_DEFAULT, {}],
    ["a value that was not written", NEW_DEFAULT, { anomalies: NEW_DEFAULT.anomalies }],
    ["a rename whose value arrives", MOVED, { preview: giving({ address: "a" }) }],
    [
      "a rename whose value is not known yet",
      MOVED,
      { preview: giving({ address: UNKNOWN }), ...at("address", "[unknown]") },
    ],
    ["a rename that another type's error names", MOVED, failing("bad address", urn("acme:index:Gadget", "x"))],
    ["a rename beside a resource that only had the default", withOther, { preview: ofBoth }],
  ])("keeps %s", (_, stack, next) => {
    const first = choose(stack);
    expect(first.candidates).toHaveLength(1);
    expect(chooseEdits(first, [evidenceOf({ ...stack, anomalies: [], ...next })])).toBe(first);
  });

  test.each([
    ["a value that was written, and still changes", NEW_DEFAULT, at("size", 1)],
    ["a removal that changes the resource", COMPUTED, at("algorithm", "ECDSA")],
    ["a rename that changes the resource", MOVED, at("address", "b")],
    ["a rename that the provider refuses", MOVED, failing("address is not valid", WEB)],
    ["a rename whose value goes missing", MOVED, { preview: giving({}) }],
    ["a rename whose value gives way to a default", MOVED, { preview: giving({ address: "default" }) }],
  ])("refutes %s, for good", (_, stack, next) => {
    const choice = afterRehearsal(stack, next);
    expect(choice).toMatchObject({ candidates: [], rules: [], needs: { kept: [] } });
    expect(chooseEdits(choice, [evidenceOf(stack)])).toBe(choice);
  });

  test("goes on to the next edit for an input", () => {
    const choice = afterRehearsal({ ...MOVED, note: "Use tier." }, { preview: giving({}) });
    expect(brief(choice)).toEqual(["host → tier"]);
  });
});

test("the rewriter is told what the type's other resources have, but no secret", () => {
  const before = {
    web: { sourcePosition: "project:///src/app.ts#12,5" },
    plain: { outputs: { tier: "gold" } },
    given: { inputs: { tier: "c" } },
    sealed: { outputs: { tier: seal("canary") } },
    copied: { outputs: { tier: "canary" } },
  };
  const anomalies = [
    changing("web", { path: "tier", before: "free", after: "gold" }),
    changing("copied", { path: "tier", before: "[secret]", after: "gold" }),
  ];

  expect(choose({ before, anomalies }).needs.kept).toMatchObject([
    { name: "web", position: { file: "src/app.ts", line: 12 }, values: [{ value: "free", isNeeded: true }] },
    { name: "plain", values: [{ value: "gold", isNeeded: false }] },
    { name: "given", values: [] },
    { name: "sealed", values: [{ value: "[secret]", isNeeded: false }] },
    { name: "copied", values: [{ value: "[secret]", isNeeded: false }] },
  ]);
});
