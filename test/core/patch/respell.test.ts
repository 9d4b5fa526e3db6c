import { createHash } from "node:crypto";
import { expect, test } from "vitest";
import { encrypted, seal } from "../../../src/core/state/secrets.js";
import { patchOne } from "./fixtures.js";

const digest = (text, algorithm = "sha1", form = "hex") => createHash(algorithm).update(text).digest(form);
const respelled = (x, value) => patchOne({ outputs: { x } }, { respell: { path: "x", in: "outputs", value } });

test.each([
  ["", null],
  [null, false],
  [[], null],
  [[{ a: "" }], null],
  [{ a: "x", b: "" }, { a: "x" }],
  [80, "80"],
  [digest("text"), "text\n"],
  [digest("text", "sha256", "base64"), "text"],
  ["text", digest("text", "md5")],
  ['{"a":1,"b":[2]}', '{ "b": [2], "a": 1 }'],
])("%j is respelled as %j", (stored, wanted) => {
  expect(respelled(stored, wanted).resource.outputs).toEqual(wanted === null ? {} : { x: wanted });
});

test.each([
  [true, false],
  [null, "x"],
  ["0", null],
  [[0], null],
  [[{}, {}], null],
  ["Text", "text"],
  ["text ", "text"],
  [
    ["a", "b"],
    ["b", "a"],
  ],
  [{ a: "x", b: "y" }, { a: "x" }],
  [digest("text"), "other"],
  ["1.10", "1.1"],
  ['{"a":[1,2]}', '{"a":[2,1]}'],
  ['{"a":false}', "{}"],
  ['{"id":12345678901234567890}', '{"id":12345678901234567891}'],
])("%j does not say the same as %j, and stays", (stored, wanted) => {
  expect(respelled(stored, wanted)).toMatchObject({ applied: [], resource: { outputs: { x: stored } } });
});

test.each([
  [digest("canary"), seal("canary")],
  [seal(digest("canary")), "canary"],
])("by default, the resource's own input is written, and a secret stays sealed and unshown (%#)", (output, input) => {
  const fields = { inputs: { x: input }, outputs: { x: output } };
  const { resource, applied } = patchOne(fields, { respell: { path: "x", in: "outputs" } });

  expect(resource.outputs).toEqual({ x: seal("canary") });
  expect(applied[0].edits).toEqual([{ path: "outputs.x", before: "[secret]", after: "[secret]" }]);
});

test("an unset input is not respelled while the output has another value", () => {
  const operation = { respell: { path: "x", in: "inputs", value: false } };
  const inputsAfter = (x) => patchOne({ inputs: {}, outputs: { x } }, operation).resource.inputs;
  expect([inputsAfter(true), inputsAfter(false)]).toEqual([{}, { x: false }]);
});

test("an encrypted value is passed over, and said to be", () => {
  expect(respelled(encrypted("?"), "")).toMatchObject({ applied: [], unreadable: [{ id: "fix" }] });
});
