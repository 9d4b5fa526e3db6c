// The edits that only a rehearsal can ask for: values that resources must keep, and aliases for renamed types.
import { expect, test } from "vitest";
import { compactSchema } from "../../../src/core/state/schema.js";
import { runJob } from "../../../src/rewrite/run-job.js";
import { WIDGET } from "../patch/fixtures.js";
import { BOOLEAN, NUMBER, RULE, STRING } from "../repair/fixtures.js";

const [OLD_TYPE, NEW_TYPE] = ["acme:index:Gear", "acme:index:Cog"];
const resource = { inputProperties: { size: NUMBER, tier: STRING, podSpec: RULE } };
const types = { "acme:index/rule:Rule": { type: "object", properties: { port: NUMBER, mountToken: BOOLEAN } } };

function sdk(version, type, more = {}) {
  const widget = { inputProperties: { ...resource.inputProperties, ...more } };
  return { version, schema: compactSchema({ resources: { [WIDGET]: widget, [type]: resource }, types }, "schema") };
}

const FILES = {
  yaml: { path: "Pulumi.yaml", head: "resources:\n" },
  python: { path: "__main__.py", head: "import pulumi\nimport pulumi_acme as acme\n" },
};

async function rewrite(language, body, { kept = [], aliased = [] }) {
  const { path, head } = FILES[language];
  const rules = aliased.map((type) => ({ types: [type], operations: [{ renameType: { to: NEW_TYPE } }] }));
  const job = { folder: "/app", root: "/app", language, provider: "acme", packageName: "pulumi_acme", rules };
  const files = [{ path, text: head + body }];
  const old = sdk("1.0.0", OLD_TYPE, { goneInput: STRING });
  const { edits, remaining } = await runJob({ ...job, old, needs: { kept, aliased }, files }, sdk("2.0.0", NEW_TYPE));
  return { text: edits[0]?.text.slice(head.length) ?? body, remaining };
}

/** `«…»` marks what is added, and `«old¦new»` what is replaced. */
const beforeAndAfter = (marked) => ["$1", "$2"].map((side) => marked.replace(/«(?:([^«»]*?)¦)?(.*?)»/gs, side));

function keeps(name, path, value, { isNeeded = true, line = undefined } = {}) {
  const position = line && { file: "__main__.py", line };
  return { type: WIDGET, name, position, values: [{ path: path.split("."), value, isNeeded }] };
}

const widget = (name, properties) => `  ${name}:\n    type: acme:Widget\n    properties: { ${properties} }\n`;
const SIZES = [keeps("a", "size", 3), keeps("b", "size", 7)];

test.each([
  ["yaml", widget("a", "tier: x«, size: 3»") + widget("b", "tier: x«, size: 7»") + widget("c", "tier: x"), SIZES],
  ["yaml", widget("a", "size: 1"), SIZES],
  ["yaml", widget("a", "tier: x"), [keeps("a", "size", 3, { isNeeded: false })]],
  ["yaml", widget("a", "podSpec: { port: 1«, mountToken: false» }"), [keeps("a", "podSpec.mountToken", false)]],
  [
    "yaml",
    '  a:\n    type: acme:Widget\n    properties:\n      size: 1«\n      tier: "no"»\n',
    [keeps("a", "tier", "no")],
  ],
  ["python", 'acme.Widget("a", tier="x"«, size=3»)\nacme.Widget("b"«, size=7»)\nacme.Widget("c")\n', SIZES],
  [
    "python",
    'acme.Widget("a", pod_spec={"port": 1«, "mount_token": False»})\n',
    [keeps("a", "podSpec.mountToken", false)],
  ],
  [
    "python",
    'for name in names:\n    acme.Widget(name, tier="x"«, size=3»)\n',
    [keeps("a", "size", 3), keeps("b", "size", 3)],
  ],
  [
    "python",
    "acme.Widget(first()«, size=3»)\nacme.Widget(second()«, size=7»)\n",
    [keeps("a", "size", 3, { line: 3 }), keeps("b", "size", 7, { line: 4 })],
  ],
])("in %s, each declaration gets the value that its own resources need: %j", async (language, marked, kept) => {
  const [before, after] = beforeAndAfter(marked);
  expect(await rewrite(language, before, { kept })).toEqual({ text: after, remaining: [] });
});

test.each([
  ["python", 'for name in names:\n    acme.Widget(name, tier="x")\n', SIZES, "3 for a, 7 for b"],
  [
    "yaml",
    widget("a", "tier: x"),
    [keeps("a", "size", 3), keeps("a", "size", 1, { isNeeded: false })],
    "3 for a, 1 for a",
  ],
])("in %s, a declaration whose resources have different values is listed", async (language, text, kept, values) => {
  const remaining = [{ advice: `Give each its own size: ${values}.` }];
  expect(await rewrite(language, text, { kept })).toMatchObject({ text, remaining });
});

const YAML_ALIAS = `aliases: [{ type: "${OLD_TYPE}" }]`;
const PYTHON_ALIAS = `aliases=[pulumi.Alias(type_="${OLD_TYPE}")]`;

test.each([
  ["yaml", `  a:\n    type: acme:«Gear¦Cog»«\n    options: { ${YAML_ALIAS} }»\n    properties: { size: 1 }\n`, []],
  ["yaml", `  a:\n    type: acme:«Gear¦Cog»\n    options: { protect: true«, ${YAML_ALIAS}» }\n`, []],
  ["yaml", "  a:\n    type: acme:Gear\n    options: { aliases: [b] }\n", ["Add an alias", "Make those edits"]],
  ["python", `acme.«Gear¦Cog»("a"«, opts=pulumi.ResourceOptions(${PYTHON_ALIAS})», size=1)\n`, []],
  ["python", `acme.«Gear¦Cog»("a", opts=pulumi.ResourceOptions(protect=True«, ${PYTHON_ALIAS}»))\n`, []],
])("in %s, a renamed type gets an alias: %j", async (language, marked, advice) => {
  const [before, after] = beforeAndAfter(marked);
  const remaining = advice.map((words) => ({ advice: expect.stringContaining(words) }));
  expect(await rewrite(language, before, { aliased: [OLD_TYPE] })).toMatchObject({ text: after, remaining });
});

test.each([
  ["yaml", widget("a", "size: 1") + widget("b", "goneInput: x"), 7],
  ["python", 'acme.Widget("a", size=1)\r\nacme.Widget(\r\n    name(), gone_input="x")\r\n', 5],
])("in %s, a site points at the input that is gone, and at nothing else", async (language, text, line) => {
  const { remaining } = await rewrite(language, text, {});
  expect(remaining).toMatchObject([{ file: FILES[language].path, line, subject: "goneInput" }]);
});
