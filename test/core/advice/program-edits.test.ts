import { expect, test } from "vitest";
import { describeEdit, programEdits } from "../../../src/core/advice/program-edits.js";
import { locateEdits } from "../../../src/core/advice/source-places.js";
import { compactSchema } from "../../../src/core/state/schema.js";
import { seal } from "../../../src/core/state/secrets.js";
import { WIDGET, widget } from "../patch/fixtures.js";
import { listOf, NUMBER, RULE, STRING, schemaOf } from "../repair/fixtures.js";

const old = schemaOf({ name: STRING, size: STRING, gone: STRING, hosts: listOf(STRING), rules: listOf(RULE) });
const properties = { name: STRING, size: NUMBER, host: STRING, rules: listOf(RULE) };
const target = schemaOf(properties, { rule: { port: NUMBER } });
const editsOf = (fields, schema = target) =>
  programEdits([widget("web", fields)], { old, target: schema })
    .filter(({ about }) => about !== "output")
    .map(describeEdit);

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

test("a new required property is named beside the one that is gone, and a new default if it changes something", () => {
  const inputProperties = { label: STRING, tier: { ...STRING, default: "gold" }, zone: { ...STRING, default: "a" } };
  const schema = compactSchema({ resources: { [WIDGET]: { inputProperties, requiredInputs: ["label"] } } }, "schema");

  expect(editsOf({ inputs: { name: "a" }, outputs: { zone: "a" } }, schema)).toEqual([
    "name is removed. Its value may belong in label, which is new and required.",
    "label is now required.",
    expect.stringContaining('tier gets the default "gold"'),
  ]);
});

const CAMEL = {
  old: schemaOf({ keepMe: STRING, goneInput: STRING, refreshed: STRING, oldOutput: STRING, unread: STRING }),
  target: schemaOf({ keepMe: STRING }),
};

function placesIn(language, path, text, more = {}) {
  const resources = [widget("web", { inputs: { keepMe: "a", goneInput: "b", refreshed: "c" }, ...more })];
  return locateEdits(programEdits(resources, CAMEL), resources, { language, files: [{ path, text }] }).map(
    describeEdit,
  );
}

test.each([
  [
    "nodejs",
    "index.ts",
    'new acme.Widget("other", { refreshed: 1 });\nconst web = new acme.Widget("web", {\n  keepMe: f(")"), goneInput: "b" });\nexport const x = web.oldOutput;',
    "3:19",
    "4:18",
  ],
  [
    "python",
    "__main__.py",
    'web = acme.Widget(\r\n    "web", keep_me="a", gone_input="b")\r\npulumi.export("x", web.old_output)',
    "2:25",
    "3:20",
  ],
  [
    "go",
    "main.go",
    'web, err := acme.NewWidget(ctx, "web", &acme.WidgetArgs{\n\tKeepMe: a, GoneInput: b})\nctx.Export("x", web.OldOutput)',
    "2:13",
    "3:17",
  ],
  [
    "yaml",
    "Pulumi.yaml",
    `resources:\n  web:\n    type: x\n    properties: { keepMe: a, goneInput: b }\noutputs:\n  x: \${web.oldOutput}`,
    "4:30",
    "6:6",
  ],
])(
  "in %s, edits point at what the program gives and reads, and at nothing else",
  (language, path, text, input, output) => {
    expect(placesIn(language, path, text)).toEqual([
      `${path}:${input}: goneInput is removed.`,
      `${path}:${output}: the output oldOutput is removed.`,
    ]);
  },
);

test("a resource whose name is computed is found by its position, and a spread hides nothing", () => {
  const text = "const rest = { goneInput: 1 };\nnew acme.Widget(name, { keepMe: 1, ...rest });";
  expect(placesIn("nodejs", "index.ts", text, { sourcePosition: "project:///index.ts#2,1" })).toEqual([
    "index.ts:2:1: goneInput is removed.",
  ]);
});

test("an input that the old version filled in is named if its default changes, and not if the program gives it", () => {
  const withDefault = (mode) => schemaOf({ mode: { ...STRING, default: mode } });
  const editsFor = (inputs, mode) =>
    programEdits([widget("web", { inputs })], { old: withDefault("a"), target: withDefault(mode) }).map(describeEdit);
  const defaulted = { mode: "a", __defaults: ["mode"] };

  expect(editsFor(defaulted, "b")).toEqual([expect.stringContaining('mode gets the default "b"')]);
  expect([editsFor(defaulted, "a"), editsFor({ mode: "a" }, "b")]).toEqual([[], []]);
});
