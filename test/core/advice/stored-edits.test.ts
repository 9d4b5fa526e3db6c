import { expect, test } from "vitest";
import { programEdits, schemaNotices } from "../../../src/core/advice/stored-edits.js";
import { SchemaChange } from "../../../src/core/rewrite/schema-change.js";
import { compactSchema } from "../../../src/core/state/schema.js";
import { seal } from "../../../src/core/state/secrets.js";
import { WIDGET, widget } from "../patch/fixtures.js";
import { bumpOf } from "../path/fixtures.js";
import { listOf, NUMBER, RULE, STRING, schemaOf } from "../repair/fixtures.js";

const old = schemaOf({ name: STRING, size: STRING, gone: STRING, hosts: listOf(STRING), rules: listOf(RULE) });
const properties = { name: STRING, size: NUMBER, host: STRING, rules: listOf(RULE) };
const target = schemaOf(properties, { rule: { port: NUMBER } });
const changeOf = (schemas) => new SchemaChange(bumpOf(), schemas);
const isAboutOutput = ({ advice }) => advice === "Edit whatever reads this output.";
const editsOf = (fields, schemas = { old, target }) =>
  programEdits([widget("web", fields)], changeOf(schemas)).filter((edit) => !isAboutOutput(edit));
const reasonsOf = (...given) => editsOf(...given).map(({ reason }) => reason);
const noticesOf = (fields, schemas) =>
  schemaNotices([widget("web", fields)], changeOf(schemas)).map(({ message }) => message);

test.each([
  [{ name: "a", unknown: 1, gone: null }, []],
  [{ gone: "a", __defaults: ["gone"] }, []],
  [{ gone: "a" }, ["Widget's gone is not in acme 2.0.0."]],
  [{ size: "1" }, ["Widget's size is a number in acme 2.0.0."]],
  [{ hosts: ["a"] }, ["Widget's hosts becomes host and is a string in acme 2.0.0."]],
  [{ rules: [{ port: 1 }, { host: "a" }] }, ["Widget's rules.host is not in acme 2.0.0."]],
  [{ rules: seal([{ host: "a", canary: 1 }]) }, ["Widget's rules.host is not in acme 2.0.0."]],
])("the inputs %j need %j", (inputs, expected) => {
  expect(reasonsOf({ inputs })).toEqual(expected);
});

test("without the old schema, an unknown input is named, unless it is a key within a secret", () => {
  const inputs = { unknown: 1, rules: seal([{ canary: 1 }]) };
  expect(reasonsOf({ inputs }, { target })).toEqual(["Widget's unknown is not in acme 2.0.0."]);
});

test("an output that changes is named, since the program may read it", () => {
  const change = changeOf({ old: schemaOf({ name: STRING, url: STRING }), target: schemaOf({ name: STRING }) });
  expect(programEdits([widget("web")], change).filter(isAboutOutput)).toMatchObject([{ subject: "url" }]);
});

test.each([
  [[], `${WIDGET} is not in acme 2.0.0.`],
  [[WIDGET], `${WIDGET} becomes acme:v2:Gadget in acme 2.0.0.`],
])("a type that the target lacks, with the aliases %j", (aliases, expected) => {
  expect(reasonsOf({}, { old, target: schemaOf(properties, { type: "acme:v2:Gadget", aliases }) })).toEqual([expected]);
});

test("a new required property is named beside the one that is gone, and a new default if it changes something", () => {
  const inputProperties = { label: STRING, tier: { ...STRING, default: "gold" }, zone: { ...STRING, default: "a" } };
  const schema = compactSchema({ resources: { [WIDGET]: { inputProperties, requiredInputs: ["label"] } } }, "schema");
  const fields = { inputs: { name: "a" }, outputs: { zone: "a" } };

  expect(editsOf(fields, { old, target: schema })).toMatchObject([
    { subject: "name", advice: expect.stringContaining("Its value may belong in label.") },
    { reason: "Widget needs label in acme 2.0.0." },
  ]);
  expect(noticesOf(fields, { old, target: schema })).toEqual([expect.stringContaining('tier gets the default "gold"')]);
});

test("an input that the old version filled in is named if its default changes, and not if the program gives it", () => {
  const withDefault = (mode) => schemaOf({ mode: { ...STRING, default: mode } });
  const noticesFor = (inputs, mode) => noticesOf({ inputs }, { old: withDefault("a"), target: withDefault(mode) });
  const defaulted = { mode: "a", __defaults: ["mode"] };

  expect(noticesFor(defaulted, "b")).toEqual([expect.stringContaining('mode gets the default "b"')]);
  expect([noticesFor(defaulted, "a"), noticesFor({ mode: "a" }, "b")]).toEqual([[], []]);
});

test.each([
  [{ name: "a" }, true, ["still works. Changing it replaces the resource"]],
  [{ name: "a" }, false, ["still works. Changing it may replace the resource"]],
  [{ name: "a", __defaults: ["name"] }, true, []],
])("a deprecation is pointed out for the inputs %j (%#)", (inputs, willReplaceOnChanges, expected) => {
  const schema = schemaOf({ name: { ...STRING, deprecationMessage: "Use id.", willReplaceOnChanges } });
  expect(noticesOf({ inputs }, { target: schema })).toEqual(expected.map((words) => expect.stringContaining(words)));
});
