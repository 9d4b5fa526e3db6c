import { expect, test } from "vitest";
import { applyPatches } from "../../../src/core/patch/apply-patches.js";
import { repairsInOrder } from "../../../src/core/repair/choose-repairs.js";
import { learnedPlan } from "../../../src/core/repair/learned-plan.js";
import { deriveRepairs } from "../../../src/core/repair/repairs.js";
import { parsePlans } from "../../../src/core/rules/plan.js";
import { compactSchema, hasProperty } from "../../../src/core/state/schema.js";
import { encrypted, SIGNATURE, seal } from "../../../src/core/state/secrets.js";
import { provider, stateOf, urn, WIDGET, widget } from "../patch/fixtures.js";
import { bumpOf } from "../path/fixtures.js";
import { BOOLEAN, listOf, mapOf, NUMBER, RULE, repair, STRING, schemaOf } from "./fixtures.js";

const ASSET = { [SIGNATURE]: "c44067f5952c0a294b673a41bacd8c17", text: "hello" };
const holding = (outputs, name = "web") => widget(name, { outputs });

const CONVERSIONS = [
  [[], RULE, null],
  [[], mapOf(STRING), null],
  [[], STRING, null],
  ["", listOf(STRING), null],
  ["", NUMBER, null],
  [{}, listOf(STRING), []],
  [[{ port: 80 }], RULE, { port: 80 }],
  [["one"], STRING, "one"],
  [{ port: 80 }, listOf(RULE), [{ port: 80 }]],
  [
    [
      { key: "a", value: "1" },
      { key: "b", value: "2", __defaults: [] },
    ],
    mapOf(STRING),
    { a: "1", b: "2" },
  ],
  [[{ key: "b" }, { key: "a", value: "1", __defaults: ["value"] }], mapOf(STRING), { a: "1", b: null }],
  [[{ Name: "a", Value: "1" }], mapOf(STRING), { a: "1" }],
  [[{ name: "a", value: 1 }], mapOf(STRING), { a: "1" }],
  [[{ key: "a", value: seal("private") }], mapOf(STRING), seal({ a: "private" })],
  [80, STRING, "80"],
  ["80", NUMBER, 80],
  ["true", BOOLEAN, true],
  [{ a: 1 }, STRING, '{"a":1}'],
  ['{"a":"12345678901234567890"}', mapOf(STRING), { a: "12345678901234567890" }],
  [[{ port: "80" }], RULE, { port: 80 }],
  [{ port: "80" }, listOf(RULE), [{ port: 80 }]],
  [[{ port: 1 }, {}], listOf(listOf(RULE)), [[{ port: 1 }], []]],
  [{ private: 1, other: "2" }, mapOf(STRING), { private: "1", other: "2" }],
  [{ __defaults: [], a: 1 }, mapOf(STRING), { __defaults: [], a: "1" }],
  [{ __defaults: [], a: 1 }, STRING, '{"a":1}'],
  [seal([{ port: "80" }]), RULE, seal({ port: 80 })],
  [{ a: seal("private") }, STRING, seal('{"a":"private"}')],
];

test.each(CONVERSIONS)("%j where %j belongs becomes %j", (before, shape, after) => {
  const schema = schemaOf({ x: shape });
  const { repaired, anomalies, notices } = repair(
    [widget("web", { inputs: { x: before }, outputs: { x: before } })],
    schema,
  );

  expect(repaired).toEqual([widget("web", { inputs: { x: after }, outputs: { x: after } })]);
  expect([...anomalies, ...notices]).toEqual([]);
  expect(repair(repaired, schema).patches).toEqual([]);
});

test.each(CONVERSIONS)("a learned plan repeats the repair of %j to %j, and names no data", (before, shape) => {
  const resource = holding({ x: before }, "private");
  const { patches, state } = repair([resource], schemaOf({ x: shape }));
  const text = learnedPlan([{ bump: bumpOf(), version: "2.0.0", reason: "", extra: patches }]);
  const [plan] = parsePlans(text, "learned.yaml");

  expect(applyPatches(stateOf(provider(), resource), plan.patches, "acme", "2.0.0").state).toEqual(state);
  expect(text).not.toContain("private");
});

test.each([
  [{ rules: [{ port: 1 }] }, { rule: RULE }, { rule: { port: 1 } }],
  [{ policy: { port: 1 } }, { policies: listOf(RULE) }, { policies: [{ port: 1 }] }],
  [{ addresses: ["a"] }, { address: STRING }, { address: "a" }],
  [{ rules: [{ ports: ["1"] }] }, { rules: listOf(RULE) }, { rules: [{ ports: ["1"] }] }],
  [{ rules: [{ ports: [1] }] }, { rule: RULE }, { rule: { port: 1 } }],
  [{ rules: [{ port: 1 }, { port: 2 }] }, { rule: RULE }, { rules: [{ port: 1 }, { port: 2 }] }],
  [{ hosts: ["a"], host: "b" }, { host: STRING }, { hosts: ["a"], host: "b" }],
])("singular and plural: %j (%#)", (before, properties, after) => {
  expect(repair([holding(before)], schemaOf(properties)).repaired).toEqual([holding(after)]);
});

test.each([
  [[{ port: 1 }, { port: 2 }], RULE, "outputs.x", "Found list of 2, wanted object."],
  [[{ key: "a" }], mapOf(STRING), "outputs.x", "Found list of 1, wanted map."],
  [[{ key: "a", value: "1", propagate: true }], mapOf(STRING), "outputs.x", "Found list of 1, wanted map."],
  [
    [
      { key: "a", value: "1" },
      { key: "a", value: "2" },
    ],
    mapOf(STRING),
    "outputs.x",
    "Found list of 2, wanted map.",
  ],
  [2 ** 53 + 2, STRING, "outputs.x", "Found number, wanted string."],
  [{ id: 1e21 }, STRING, "outputs.x", "Found object, wanted string."],
  [{ a: "b" }, listOf(STRING), "outputs.x", "Found object, wanted list."],
  ["a,b", listOf(STRING), "outputs.x", "Found string, wanted list."],
  ["007", NUMBER, "outputs.x", "Found string, wanted number."],
  ["12345678901234567890", NUMBER, "outputs.x", "Found string, wanted number."],
  ['{"id":12345678901234567890}', mapOf(NUMBER), "outputs.x", "Found string, wanted map."],
  ["[1]", RULE, "outputs.x", "Found string, wanted object."],
  ["yes", BOOLEAN, "outputs.x", "Found string, wanted boolean."],
  [true, { oneOf: [STRING, NUMBER] }, "outputs.x", "Found boolean, wanted string or number."],
  [[{ port: "http" }], listOf(RULE), "outputs.x[0].port", "Found string, wanted number."],
  [seal({ private: "many" }), mapOf(NUMBER), "outputs.x", "Found string, wanted number."],
  [encrypted("?"), RULE, "outputs.x", "an encrypted value"],
  [[encrypted("?")], RULE, "outputs.x", "an encrypted value"],
  [{ a: encrypted("?") }, STRING, "outputs.x", "an encrypted value"],
])("%j where %j belongs is listed and left alone", (x, shape, path, message) => {
  const { patches, anomalies } = repair([holding({ x })], schemaOf({ x: shape }));
  expect(patches).toEqual([]);
  expect(anomalies).toMatchObject([
    { urn: urn(WIDGET, "web"), paths: [path], message: expect.stringContaining(message) },
  ]);
});

test.each([
  [{ x: null }, RULE],
  [{ unknown: [], __meta: "{}" }, RULE],
  [{ x: ASSET }, STRING],
  [{ x: [] }, { $ref: "pulumi.json#/Any" }],
  [{ x: 1 }, { oneOf: [STRING, NUMBER] }],
  [{ x: { __defaults: [], Name: "web" } }, mapOf(STRING)],
])("%j fits %j", (outputs, shape) => {
  expect(repair([holding(outputs)], schemaOf({ x: shape }))).toMatchObject({ patches: [], anomalies: [] });
});

const NEIGHBOURS = [
  [{ x: [] }, { x: [{ key: "a" }] }, mapOf(STRING), { x: null }],
  [{ x: [{ port: 1 }] }, { x: ["text"] }, RULE, { x: { port: 1 } }],
  [{ x: '{"port":1}' }, { x: "[1]" }, RULE, { x: { port: 1 } }],
  [{ x: { a: 1 } }, { x: ASSET }, STRING, { x: '{"a":1}' }],
  [{ xs: ["a"] }, { xs: ["a", "b"] }, STRING, { x: "a" }],
  [{ xs: ["a"] }, { xs: ["a"], x: "b" }, STRING, { x: "a" }],
];

test.each(NEIGHBOURS)("the repair of %j leaves %j alone in another resource", (mendable, kept, shape, mended) => {
  const { repaired } = repair([holding(mendable, "a"), holding(kept, "b")], schemaOf({ x: shape }));
  expect(repaired).toEqual([holding(mended, "a"), holding(kept, "b")]);
});

test.each(NEIGHBOURS)("the repair of %j leaves %j alone in the same list", (mendable, kept, shape) => {
  const schema = schemaOf({ items: listOf(RULE) }, { rule: { x: shape } });
  const { repaired, anomalies } = repair([holding({ items: [mendable, kept] })], schema);
  expect(repaired[0].outputs.items[1]).toEqual(kept);
  expect(anomalies).not.toEqual([]);
});

test("resources of a type share one patch", () => {
  const { patches, repaired } = repair(
    [holding({ a: 1 }, "a"), holding({ b: 2 }, "b")],
    schemaOf({ a: STRING, b: STRING }),
  );
  expect(patches).toHaveLength(1);
  expect(repaired).toEqual([holding({ a: "1" }, "a"), holding({ b: "2" }, "b")]);
});

test("a type follows its alias, and is repaired to fit its successor", () => {
  const type = "acme:v2:Gadget";
  const { repaired, anomalies } = repair(
    [holding({ x: 1 })],
    schemaOf({ x: STRING }, { type, aliases: [{ type: WIDGET }] }),
  );
  expect(repaired).toEqual([widget("web", { type, outputs: { x: "1" } })]);
  expect(anomalies).toEqual([]);
});

test("a child is repaired although its parent's new type changes its URN", () => {
  const parent = widget("parent", { type: "acme:index:Old" });
  const child = widget("web", { urn: urn(`acme:index:Old$${WIDGET}`, "web"), parent: parent.urn, outputs: { x: 1 } });
  const resources = { "acme:index:New": { aliases: [parent.type] }, [WIDGET]: { properties: { x: STRING } } };

  const { repaired } = repair([parent, child], compactSchema({ resources }, "schema"));

  expect(repaired[1]).toMatchObject({ urn: urn(`acme:index:New$${WIDGET}`, "web"), outputs: { x: "1" } });
});

test("a type that the schema lacks is called removed only on proof", () => {
  const schema = compactSchema({ resources: {} }, "schema");

  expect(repair([widget("web")], schema)).toMatchObject({ patches: [], anomalies: [] });
  expect(repair([widget("web")], schema, { isRemoved: () => true })).toMatchObject({
    patches: [],
    anomalies: [{ kind: "removed-type", urn: urn(WIDGET, "web"), hint: expect.stringContaining("--forget") }],
  });
});

test("an alias that two types claim is a choice, and the printed patch makes it", () => {
  const resources = { "acme:a:A": { aliases: [WIDGET] }, "acme:b:B": { aliases: [WIDGET] } };
  const { patches, anomalies } = repair([widget("web")], compactSchema({ resources }, "schema"));
  const [{ message, hint }] = anomalies;

  expect([patches, message]).toEqual([[], expect.stringContaining("acme:a:A, acme:b:B")]);
  expect(hint).not.toContain("--forget");
  const [plan] = parsePlans(
    `{ formatVersion: 1, provider: acme, patches: [${hint.slice(hint.indexOf("{"))}] }`,
    "hint",
  );
  const { state } = applyPatches(stateOf(provider(), widget("web")), plan.patches, "acme", "2.0.0");
  expect(state.deployment.resources[1].type).toBe("acme:a:A");
});

test("a repair does not undo what a plan's patch has written, but mends the rest", () => {
  const operations = [{ convert: { path: "rules[*].port", using: "toString", in: "both" } }];
  const schema = schemaOf({ rules: listOf(RULE), size: NUMBER });
  const resource = holding({ rules: [{ port: "80" }], size: "1" });

  const { repaired, anomalies } = repair([resource], schema, { patches: [{ types: [WIDGET], operations }] });

  expect([repaired, anomalies]).toEqual([[holding({ rules: [{ port: "80" }], size: 1 })], []]);
});

test("the provider's migration gets every value that the error and the structure leave it", () => {
  const schema = schemaOf({ hostName: STRING, rule: RULE, flag: STRING });
  const resource = holding({ hostName: ["a"], rule: [{ port: "80" }], flag: true });
  const errors = [{ message: 'cannot read "host_name"' }];

  const tries = repairsInOrder([resource], errors, { provider: "acme", version: "2.0.0", schema }).map(
    ({ patches }) =>
      applyPatches(stateOf(provider(), resource), patches, "acme", "2.0.0").state.deployment.resources[1].outputs,
  );

  expect(tries).toEqual([
    { hostName: "a", rule: [{ port: "80" }], flag: true },
    { hostName: "a", rule: { port: 80 }, flag: true },
    { hostName: "a", rule: { port: 80 }, flag: "true" },
  ]);
});

test("a provider's settings are repaired as JSON text, and one is dropped only if it is refused", () => {
  const inputProperties = { roles: listOf(RULE), tags: mapOf(STRING), kubeconfig: STRING, retries: NUMBER };
  const schema = compactSchema(
    { resources: {}, provider: { inputProperties }, types: { "acme:index/rule:Rule": { type: "object" } } },
    "schema",
    "acme",
  );
  const kept = { version: "1.0.0", kubeconfig: '{"a":[1]}', retries: "3", ignored: "x" };
  const inputs = { ...kept, role: '{"host":"a"}', tags: '[{"key":"a","value":"b"}]', refused: "false" };
  const settings = { ...provider(), inputs, outputs: undefined };

  const release = { provider: "acme", version: "2.0.0", schema, isRefused: (name) => name === "refused" };
  const { state, notices } = applyPatches(
    stateOf(settings),
    deriveRepairs([settings], release).patches,
    "acme",
    "2.0.0",
  );

  expect(state.deployment.resources[0].inputs).toEqual({ ...kept, roles: '[{"host":"a"}]', tags: '{"a":"b"}' });
  expect(notices).toMatchObject([{ kind: "discarded", message: expect.stringContaining("refused") }]);
});

test.each([
  ["kubernetes:cert-manager.io/v1:Certificate", []],
  ["kubernetes:networking.k8s.io/v1beta1:Ingress", ["removed-type"]],
  ["kubernetes:extensions/v1beta1:Ingress", ["removed-type"]],
])("a custom resource is not taken for a removed type: %s", (type, kinds) => {
  const schema = schemaOf({}, { type: "kubernetes:networking.k8s.io/v1:Ingress" });
  expect(
    repair([widget("web", { type })], schema, { isRemoved: () => true }).anomalies.map(({ kind }) => kind),
  ).toEqual(kinds);
});

test.each([
  [["rules"], true],
  [["rules", 0, "port"], true],
  [["rules", 0, "gone"], false],
  [["gone"], false],
])("the target has the output %j: %s", (path, expected) => {
  expect(hasProperty(schemaOf({ rules: listOf(RULE) }), WIDGET, "outputs", path)).toBe(expected);
});
