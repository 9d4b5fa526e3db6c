import { expect, test } from "vitest";
import { parseState } from "../../../src/core/state/parse-state.js";
import { seal } from "../../../src/core/state/secrets.js";
import { resourcesOf } from "../../../src/core/state/state.js";
import { provider, stateOf, widget } from "../patch/fixtures.js";

const parse = (text) => parseState(text, "state.json");
const holding = (fields) => JSON.stringify(stateOf(provider(), { ...widget("web"), ...fields }));
const nested = (levels, core = 1) => (levels === 0 ? core : [nested(levels - 1, core)]);

test.each([
  [" \n", "the file is empty"],
  ['{"version": 3, "deployment": ', "not valid JSON: it ends too early"],
  ['{"version": 3, "deployment": {"a": "hunter2', "not valid JSON: it ends too early"],
  ['{\n  "version": 3,\n}', "not valid JSON at line 3, column 1"],
  ['{\n  "password": hunter2\n}', "not valid JSON at line 2, column 15"],
  ['{\n  "a": [1,\n  ]\n}', "not valid JSON at line 3, column 3"],
  ["warning: a new version is out\n{}", "not valid JSON at line 1, column 1"],
  ["[]", 'there is no "deployment" at the top'],
  ['{"version": 3, "checkpoint": {}}', "this is a backend's checkpoint, not an export"],
  ['{"version": 5, "deployment": {}}', '"version" must be the number 3 or 4'],
  ['{"version": 3, "deployment": []}', '"deployment" must be an object'],
  ['{"version": 3, "deployment": {"resources": {}}}', "deployment.resources must be a list"],
  ['{"version": 3, "deployment": {"resources": [null]}}', "deployment.resources[0] must be an object"],
  ['{"version": 3, "deployment": {"pending_operations": 1}}', "deployment.pending_operations must be a list"],
])("%j is refused, and not quoted: %s", (text, cause) => {
  expect(() => parse(text)).toThrow(expect.objectContaining({ code: "bad-input", message: `state.json: ${cause}` }));
});

test.each([
  ["urn", "web"],
  ["type", undefined],
  ["id", 7],
  ["inputs", []],
  ["inputs", seal({})],
  ["outputs", { a: { ...seal(1), plaintext: "not json" } }],
  ["outputs", { a: nested(120, seal(nested(120))) }],
  ["dependencies", "urn"],
  ["propertyDependencies", { a: "urn" }],
  ["sourcePosition", 12],
  ["delete", "false"],
])("a bad %s is named (%#)", (field, value) => {
  expect(() => parse(holding({ [field]: value }))).toThrow(`state.json: deployment.resources[1].${field} must be`);
});

test("nesting is limited far above real use", () => {
  expect(resourcesOf(parse(holding({ outputs: { a: nested(150) } })))).toHaveLength(2);
  expect(() => parse(`${"[".repeat(100_000)}${"]".repeat(100_000)}`)).toThrow("nested more than 200 levels deep");
  expect(() => parse(`${"[".repeat(100_000)}x`)).toThrow("state.json: not valid JSON");
});

test.each([null, {}, { resources: null }])("a new stack's deployment of %j has no resources", (deployment) => {
  expect(resourcesOf(parse(JSON.stringify({ version: 3, deployment })))).toEqual([]);
});
