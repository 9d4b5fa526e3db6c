import { expect, test } from "vitest";
import { sourceEdits } from "../../../src/core/repair/source-edits.js";
import { seal } from "../../../src/core/state/secrets.js";
import { WIDGET, widget } from "../patch/fixtures.js";
import { listOf, NUMBER, RULE, STRING, schemaOf } from "./fixtures.js";

const old = schemaOf({ name: STRING, size: STRING, gone: STRING, hosts: listOf(STRING), rules: listOf(RULE) });
const properties = { name: STRING, size: NUMBER, host: STRING, rules: listOf(RULE) };
const target = schemaOf(properties, { rule: { port: NUMBER } });
const editsOf = (fields, schema = target) =>
  sourceEdits([widget("web", fields)], { old, target: schema }).map(({ message }) => message);

test.each([
  [{ name: "a", unknown: 1, gone: null }, []],
  [{ gone: "a", __defaults: ["gone"] }, []],
  [{ gone: "a" }, ["gone is removed."]],
  [{ size: "1" }, ["size changes from string to number."]],
  [{ hosts: ["a"] }, ["hosts is renamed to host (string)."]],
  [{ rules: [{ port: 1 }, { host: "a" }] }, ["rules[1].host is removed."]],
  [{ rules: seal([{ host: "a" }]) }, ["something within the secret rules is removed."]],
])("the inputs %j need %j", (inputs, expected) => {
  expect(editsOf({ inputs })).toEqual(expected);
});

test.each([
  [[], `the type ${WIDGET} is removed.`],
  [[WIDGET], `the type ${WIDGET} is renamed to acme:v2:Gadget.`],
])("a type that the target lacks, with the aliases %j", (aliases, expected) => {
  expect(editsOf({}, schemaOf(properties, { type: "acme:v2:Gadget", aliases }))).toEqual([expected]);
});

test.each([
  ["project:///src/index.ts#12,3", "src/index.ts:12:3"],
  ["project:///__main__.py#7", "__main__.py:7"],
])("%s is shown as %s", (sourcePosition, place) => {
  expect(editsOf({ inputs: { gone: "a" }, sourcePosition })).toEqual([`${place}: gone is removed.`]);
});
