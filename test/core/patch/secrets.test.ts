import { expect, test } from "vitest";
import { encrypted, seal } from "../../../src/core/state/secrets.js";
import { patchOne, urn, WIDGET } from "./fixtures.js";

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
