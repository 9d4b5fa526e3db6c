import { expect, test } from "vitest";
import { advise } from "../../../src/core/advice/advise.js";
import { allowancesAsPlan, allowancesFor } from "../../../src/core/advice/new-allowances.js";
import { settingEdits } from "../../../src/core/advice/stored-edits.js";
import { errorAnomaly } from "../../../src/core/gate/error-anomaly.js";
import { bisectable } from "../../../src/core/repair/bisect.js";
import { SchemaChange } from "../../../src/core/rewrite/schema-change.js";
import { parsePlans } from "../../../src/core/rules/plan.js";
import { compactSchema } from "../../../src/core/state/schema.js";
import { commands } from "../../support/commands.js";
import { previewOf, step, WEB } from "../gate/fixtures.js";
import { provider, urn, WIDGET, widget } from "../patch/fixtures.js";
import { bumpOf } from "../path/fixtures.js";
import { BOOLEAN, listOf, mapOf, RULE, STRING } from "../repair/fixtures.js";

const types = { "acme:index/rule:Rule": { type: "object", properties: { mountToken: BOOLEAN } } };
const schemaWith = (inputProperties, requiredInputs = [], variables = {}) =>
  compactSchema(
    { name: "acme", config: { variables }, resources: { [WIDGET]: { inputProperties, requiredInputs } }, types },
    "schema",
  );
const common = { podSpec: RULE, tags: mapOf(STRING), mode: STRING, open: BOOLEAN, account: STRING };
const DEPRECATED = { ...STRING, deprecationMessage: "Use accountId." };
const change = new SchemaChange(bumpOf(), {
  old: schemaWith({ ...common, name: STRING, zones: STRING, dryRun: BOOLEAN }, [], { oldKey: STRING, unnamed: STRING }),
  target: schemaWith(
    { ...common, scriptName: STRING, zones: listOf(STRING), account: DEPRECATED, accountId: STRING, mutable: BOOLEAN },
    ["scriptName"],
    { region: STRING },
  ),
});
const known = { provider: "acme", to: "2.0.0", change, errors: [], sites: [], settings: [], language: "nodejs" };

/** `given` is what the program gives now, and `parent` a component. The other fields are the deployed resource's. */
function advised(values, { language = "nodejs", given = undefined, parent = undefined, ...fields } = {}) {
  const paths = values.map(({ path }) => path);
  const anomaly = { kind: "update", cause: "release", urn: WEB, provider: "acme", paths, values, hint: "General." };
  const resources = [widget("web", { ...fields, parent: parent?.urn }), ...(parent ? [parent] : [])];
  const deployed = new Map(resources.map((resource) => [resource.urn, resource]));
  const preview = given && previewOf(step("update", { inputs: given }));
  return advise(anomaly, { ...known, language, deployed, preview });
}

const hintFor = (values, more) => advised(values, more).hint.split("\n").slice(0, -1);

const NEW_DEFAULT = { path: "podSpec.mountToken", before: false, after: true };

test.each([
  [NEW_DEFAULT, {}, "has a new default. To keep it as it is, write `mountToken: false` within podSpec."],
  [NEW_DEFAULT, { language: "python" }, "write `mount_token=False` within pod_spec."],
  [NEW_DEFAULT, { language: "go" }, "write `MountToken: pulumi.Bool(false)` within PodSpec."],
  [NEW_DEFAULT, { language: "dotnet" }, "write `MountToken = false` within PodSpec."],
  [NEW_DEFAULT, { language: "java" }, "write `.mountToken(false)` within podSpec."],
  [{ path: "tags", before: { a: "b" } }, { language: "go" }, '`pulumi.IgnoreChanges([]string{"tags"})`'],
  [
    { path: "tags.costCenter", before: "a", after: "b" },
    { language: "python" },
    'write `"costCenter": "a"` within tags.',
  ],
  [
    { path: "mode", after: "fast" },
    {},
    'in the cloud. With some providers, you can add the option `ignoreChanges: ["mode"]`',
  ],
  [{ path: "open", after: true }, {}, "write `open: false`."],
  [{ path: "mode", before: "[secret]", after: "[secret]" }, { language: "python" }, '`ignore_changes=["mode"]`'],
  [
    { path: "mode", before: "a", after: "A" },
    { inputs: { mode: "a" } },
    "is read differently by this release. To keep it as it is, add the option",
  ],
  [
    { path: "mode", before: "a", after: "b" },
    { inputs: { mode: "a", __defaults: ["mode"] } },
    'has a new default. To keep it as it is, write `mode: "a"`.',
  ],
  [{ path: "zones", before: "a", after: ["a"] }, {}, "zones is a list of strings in acme 2.0.0"],
])("%j with %j: %s", (value, more, expected) => {
  expect(hintFor([value], more)).toEqual([expect.stringContaining(expected)]);
});

test("a property that is gone beside a new required one is one piece of advice", () => {
  expect(
    hintFor([
      { path: "name", before: "a" },
      { path: "scriptName", after: "" },
    ]),
  ).toEqual([`Widget's name is not in acme 2.0.0. If scriptName is the same thing, write \`scriptName: "a"\`.`]);
});

const DIGEST = "3f786850e387550fdab836ed7e6dc881de23001b";

test.each([
  ["a digest", { path: "mode", before: DIGEST, after: "b" }, {}],
  ["an ARN", { path: "mode", before: "arn:acme:widget", after: "b" }, {}],
  ["a time", { path: "mode", before: "2030-01-01T00:00:00Z", after: "b" }, {}],
  ["the resource's id", { path: "mode", before: "web", after: "b" }, {}],
  ["drift", { path: "mode", before: "drifted", after: "b" }, { outputs: { mode: "a" } }],
  ["drift from a flag that was off", { path: "open", before: true, after: false }, { outputs: { open: false } }],
  ["a value of another kind", { path: "mode", before: 3, after: "b" }, {}],
  ["a digest, for an input that is gone", { path: "name", before: DIGEST }, { inputs: { name: "a" } }],
  ["a secret, for an input that is gone", { path: "name", before: "[secret]" }, {}],
])("the program is not told to write %s", (_, value, more) => {
  expect(hintFor([value], more)).toEqual([expect.not.stringContaining("write `")]);
});

test("a value that the program gave is offered under its new name, even if it is the id", () => {
  const hint = hintFor([{ path: "name", before: "web" }], { inputs: { name: "web" } });
  expect(hint).toEqual([expect.stringContaining('write `scriptName: "web"`')]);
});

test("an unrelated new property is not offered for one that is gone", () => {
  expect(hintFor([{ path: "dryRun", before: true }])).toEqual([expect.not.stringContaining("mutable")]);
});

test.each([
  [{ path: "mode", before: "a", after: "b", output: true }],
  [{ path: "mode", before: "a", after: "[unknown]" }],
])("%j cannot be set, and keeps the general hint", (value) => {
  expect(advised([value]).hint).toBe("General.");
});

const MODE = { path: "mode", before: "a", after: "b" };

test.each([
  [
    "follows a deprecation",
    [{ path: "accountId", after: "1" }, { account: "a" }, { accountId: "1" }],
    ["program", "no longer gives account. It is deprecated, but still works", "did not give accountId"],
  ],
  ["drops an input", [{ path: "mode", before: "a" }, { mode: "a" }, {}], ["program", "no longer gives mode. It still"]],
  ["adds an input", [MODE, {}, { mode: "b", __defaults: [] }], ["program", "did not give mode"]],
  ["leaves it to the bridge", [MODE, {}, { mode: "b", __defaults: ["mode"] }], ["release", "has a new default"]],
  ["drops another input", [MODE, { open: true }, { mode: "b" }], ["release", "has a new default"]],
  [
    "adds what the target requires",
    [{ path: "scriptName", after: "a" }, { name: "a" }, { scriptName: "a", __defaults: [] }],
    ["release", "Write the value that the resource has"],
  ],
])("if the user %s, the advice says who made the change", (_, [value, inputs, given], [cause, ...lines]) => {
  expect(advised([value], { inputs, given }).cause).toBe(cause);
  expect(hintFor([value], { inputs, given })).toEqual(lines.map((line) => expect.stringContaining(line)));
});

const KIT = { urn: urn("kit:index:Kit", "shop"), type: "kit:index:Kit" };

test.each([
  [
    MODE,
    {},
    'the component shop, which makes this resource, the option `transforms: [({ name, props, opts }) => (name === "web" ? { props: { ...props, mode: "a" }',
  ],
  [MODE, { language: "python" }, '{**args.props, "mode": "a"}, args.opts) if args.name == "web"'],
  [MODE, { language: "go" }, 'a transform that writes `Mode: pulumi.String("a")`'],
  [NEW_DEFAULT, {}, "a transform that writes `mountToken: false` within podSpec"],
  [MODE, { inputs: { mode: "a" } }, 'pulumi.mergeOptions(opts, { ignoreChanges: ["mode"] })'],
  [MODE, { sourcePosition: "project:///node_modules/kit/index.js#3,1" }, "transforms: ["],
  [MODE, { sourcePosition: "project:///kit.ts#3,1" }, 'To keep it as it is, write `mode: "a"`.'],
])("a component's child needs a transform, unless the program's own source makes it (%#)", (value, more, expected) => {
  expect(hintFor([value], { ...more, parent: KIT })).toEqual([expect.stringContaining(expected)]);
});

test("an error that names a removed setting leads to the command that removes it", () => {
  const settings = settingEdits([provider("1.0.0", { oldKey: "a", unnamed: "b" })], change, commands);
  const errors = [{ message: 'unknown key "old_key"' }];

  const { hint } = advise({ kind: "error", provider: "acme", hint: "" }, { ...known, settings, errors });

  expect(hint.split("\n")).toEqual([
    "Edit the stack's config for acme 2.0.0, and run again:",
    expect.stringMatching(/oldKey is not in acme 2.0.0.* run `pulumi config rm acme:oldKey --stack dev`\.$/),
  ]);
});

test("a provider that cannot read the state keeps its own advice, and is told only of the edits that it names", () => {
  const errors = [{ urn: WEB, message: "cannot read tags" }];
  const failed = errorAnomaly(errors, { bumps: [bumpOf()] });
  const sites = ["tags", "mode"].map((subject) => ({ file: "a.ts", line: 1, subject, reason: subject, advice: "go." }));

  const anomaly = advise(failed, { ...known, errors, sites });

  expect(anomaly.hint.split("\n")).toEqual([
    failed.hint,
    "acme 2.0.0 also needs these edits to the program:",
    "a.ts:1: tags go.",
  ]);
  expect(bisectable({ anomalies: [anomaly], notices: [] })).toEqual([anomaly]);
});

test("the same change on many resources is one rule, unless it destroys them", () => {
  const seen = (name, operation, paths = ["size"]) => ({
    provider: "acme",
    allowance: { at: "2.0.0", urn: urn(WIDGET, name), operation, paths },
  });
  const anomalies = [
    seen("a", "update"),
    seen("b", "update"),
    seen("c", "update", ["mode"]),
    seen("d", "replace"),
    seen("e", "replace"),
    {},
  ];
  const reason = 'Harmless: "#1"\n- really';

  const [{ allowances }] = parsePlans(allowancesAsPlan(allowancesFor(anomalies), reason).join("\n"), "plan");

  expect(allowances.map((rule) => [rule.operation, rule.type ?? rule.urn, rule.reason])).toEqual([
    ["update", WIDGET, reason],
    ["update", urn(WIDGET, "c"), reason],
    ["replace", urn(WIDGET, "d"), reason],
    ["replace", urn(WIDGET, "e"), reason],
  ]);
});
