import { expect, test } from "vitest";
import { applyPatches } from "../../../src/core/patch/apply-patches.js";
import { patchConfig } from "../../../src/core/patch/patch-config.js";
import { encrypted, seal } from "../../../src/core/state/secrets.js";
import { PROVIDER, patchAll, patchOf, patchOne, provider, stateOf, urn, WIDGET, widget } from "./fixtures.js";

const CANARY = "hunter2";
const LOCKED = encrypted("v1:abc");

test.each([
  ["converted", { a: seal([CANARY]) }, { convert: { path: "a", using: "unwrapList" } }, { a: seal(CANARY) }],
  [
    "wrapped along",
    { a: { k: seal(CANARY) } },
    { convert: { path: "a", using: "wrapList" } },
    { a: [{ k: seal(CANARY) }] },
  ],
  [
    "encoded with its neighbours",
    { a: { k: seal(CANARY) } },
    { convert: { path: "a", using: "jsonEncode" } },
    { a: seal(`{"k":"${CANARY}"}`) },
  ],
  ["edited inside", { a: seal({ x: CANARY }) }, { move: { from: "a.x", to: "a.y" } }, { a: seal({ y: CANARY }) }],
  ["moved out of", { a: seal({ x: CANARY }) }, { move: { from: "a.x", to: "b" } }, { a: seal({}), b: seal(CANARY) }],
  ["copied", { a: seal(CANARY) }, { copy: { from: "a", to: "b" } }, { a: seal(CANARY), b: seal(CANARY) }],
  ["overwritten", { a: seal(CANARY) }, { set: { path: "a", value: 1, in: "outputs" } }, { a: seal(1) }],
  ["emptied, with secret keys", { a: seal({ [CANARY]: 1 }) }, { remove: { path: "a.*" } }, { a: seal({}) }],
])("a secret that is %s stays secret, and out of the report", (_, outputs, operation, expected) => {
  const { resource, applied, notices } = patchOne({ outputs }, operation);

  expect(resource.outputs).toEqual(expected);
  expect(applied).toHaveLength(1);
  expect(JSON.stringify([applied, notices])).not.toContain(CANARY);
});

test("an output written as a secret is listed as one", () => {
  const { resource } = patchOne(
    { outputs: { a: 1 }, additionalSecretOutputs: ["z"] },
    { copy: { from: "a", to: "b", secret: true } },
  );

  expect(resource).toMatchObject({ outputs: { a: 1, b: seal(1) }, additionalSecretOutputs: ["z", "b"] });
});

test("conditions see through secrets", () => {
  const when = { path: "a.x", equals: CANARY };
  expect(patchOne({ outputs: { a: seal({ x: CANARY }) } }, { remove: { path: "a" } }, { when }).applied).toHaveLength(
    1,
  );
});

test("an encrypted value can be found, moved and removed unread", () => {
  const { resource, unreadable, discards } = patchOne(
    { outputs: { a: LOCKED, c: LOCKED } },
    [{ move: { from: "a", to: "b" } }, { remove: { path: "c" } }],
    { when: { path: "a", is: "present" } },
  );

  expect(resource.outputs).toEqual({ b: LOCKED });
  expect([unreadable, discards]).toEqual([[], ["fix discards what was in outputs.c."]]);
});

test.each([
  ["a conversion", { convert: { path: "a", using: "unwrapList" } }, {}],
  ["a path", { remove: { path: "a.x" } }, {}],
  ["a condition", { remove: { path: "a" } }, { when: { path: "a", is: "list" } }],
])("when %s needs an encrypted value, the whole patch is left out and named", (_, operation, rest) => {
  const outputs = { a: LOCKED, b: 1 };

  const { resource, applied, unreadable, discards } = patchOne(
    { outputs },
    [{ remove: { path: "b" } }, operation],
    rest,
  );

  expect(resource.outputs).toEqual(outputs);
  expect([applied, discards]).toEqual([[], []]);
  expect(unreadable).toEqual([{ id: "fix", urn: urn(WIDGET, "web") }]);
});

const INPUTS = { in: "inputs" };

test.each([
  ["moved into a secret", { outputs: { a: CANARY } }, { move: { from: "a", to: "b", secret: true } }],
  ["overwritten with a secret", { outputs: { a: CANARY } }, { set: { path: "a", value: 1, secret: true } }],
  [
    "set as a secret on one side only",
    { outputs: {} },
    [
      { set: { path: "a", value: CANARY, secret: true, in: "outputs" } },
      { set: { path: "b", value: CANARY, ...INPUTS } },
    ],
  ],
  [
    "copied into a secret, and then removed",
    { outputs: { a: { k: CANARY } } },
    [{ copy: { from: "a.k", to: "b", secret: true } }, { remove: { path: "a" } }],
  ],
  [
    "the input of a secret output",
    { inputs: { a: CANARY }, outputs: { a: seal(CANARY) } },
    { move: { from: "a", to: "b" } },
  ],
  [
    "the input of an encrypted output",
    { inputs: { a: CANARY }, outputs: { a: LOCKED } },
    { move: { from: "a", to: "b", ...INPUTS } },
  ],
  [
    "the input of an output that is listed as secret",
    { inputs: { a: CANARY }, additionalSecretOutputs: ["a"] },
    { remove: { path: "a" } },
  ],
  [
    "copied and cut up",
    { inputs: { a: `x-${CANARY}` }, outputs: { a: LOCKED } },
    [
      { copy: { from: "a", to: "b", ...INPUTS } },
      { convert: { path: "b", using: "split", separator: "-", ...INPUTS } },
    ],
  ],
  [
    "in a list whose order differs from the encrypted output's",
    { inputs: { a: [{ k: CANARY }, { k: "other" }] }, outputs: { a: [{ k: "other" }, { k: LOCKED }] } },
    { convert: { path: "a", using: "jsonEncode", ...INPUTS } },
  ],
  ["part of another value", { outputs: { a: seal(CANARY), url: `db://u:${CANARY}@h` } }, { remove: { path: "url" } }],
  ["a key", { inputs: { a: { [CANARY]: 1 } }, outputs: { a: LOCKED } }, { remove: { path: "a.*", ...INPUTS } }],
  ["part of the id", { id: `u:${CANARY}`, outputs: { a: seal(CANARY) } }, { rewriteId: { pattern: "^u:", with: "" } }],
  [
    "part of the id, and an encrypted output's input",
    { id: `u:${CANARY}`, inputs: { a: CANARY }, outputs: { a: LOCKED } },
    { rewriteId: { pattern: "^u:", with: "" } },
  ],
])("a plain value stays out of the report if it is %s", (_, fields, operations) => {
  const { applied, notices } = patchOne(fields, operations);

  expect(JSON.stringify(applied)).toContain("[secret]");
  expect(JSON.stringify([applied, notices])).not.toContain(CANARY);
});

test("only the secret is masked, be it short or a number, and on both sides", () => {
  const { applied } = patchOne(
    { inputs: { login: [{ user: "ann", pin: 42 }], code: 42 }, outputs: { login: [{ user: "ann", pin: seal(42) }] } },
    [{ convert: { path: "login", using: "unwrapList", ...INPUTS } }, { set: { path: "code", value: 7, ...INPUTS } }],
  );

  const login = { user: "ann", pin: "[secret]" };
  expect(applied[0].edits).toEqual([
    { path: "inputs.login", before: [login], after: login },
    { path: "inputs.code", before: "[secret]", after: "[secret]" },
  ]);
});

test("what a later hop's patch makes secret is masked in an earlier one's report", () => {
  const patches = [
    patchOf({ move: { from: "a", to: "b" } }),
    patchOf({ move: { from: "b", to: "c", secret: true } }, { at: "3.0.0" }),
  ];

  const { applied } = applyPatches(
    stateOf(provider(), widget("web", { outputs: { a: CANARY } })),
    patches,
    "acme",
    "2.0.0",
  );

  expect(applied[0].edits).toEqual([
    { path: "outputs.a", before: "[secret]" },
    { path: "outputs.b", after: "[secret]" },
  ]);
});

test("a provider's setting is masked within JSON text, and in config that has it plain", () => {
  const types = [PROVIDER];
  const inText = provider("1.0.0", { role: JSON.stringify({ key: CANARY }) });
  const state = patchAll([inText], { move: { from: "role.key", to: "key", secret: true } }, { types });
  const config = patchConfig(
    `config:\n  acme:token: ${CANARY}\n`,
    [patchOf({ move: { from: "token", to: "key" } }, { types })],
    { provider: "acme", from: "1.0.0", version: "2.0.0" },
    [provider("1.0.0", { token: LOCKED })],
  );

  expect(config.text).toBe(`config:\n  acme:key: ${CANARY}\n`);
  for (const { applied } of [state, config]) {
    expect(applied[0].edits).toHaveLength(2);
    expect(JSON.stringify(applied)).not.toContain(CANARY);
  }
});

test("an id that holds a secret is masked in the resources that have a copy of it", () => {
  const id = `u:${CANARY}`;
  const user = widget("user", { type: "acme:index:User", inputs: { owner: id } });
  const copies = [{ path: "owner", types: ["acme:index:User"] }];

  const { applied } = patchAll([provider(), widget("web", { id, outputs: { a: seal(CANARY) } }), user], {
    rewriteId: { pattern: "^u:", with: "", copies },
  });

  expect(applied[1].edits).toEqual([{ path: "inputs.owner", before: "[secret]", after: "[secret]" }]);
});
