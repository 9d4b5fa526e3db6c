import { expect, test } from "vitest";
import { advise } from "../../../src/core/advice/advise.js";
import { allowancesAsPlan, allowancesFor } from "../../../src/core/advice/new-allowances.js";
import { errorAnomaly } from "../../../src/core/gate/error-anomaly.js";
import { canBisect } from "../../../src/core/repair/bisect.js";
import { parsePlans } from "../../../src/core/rules/plan.js";
import { compactSchema } from "../../../src/core/state/schema.js";
import { commands } from "../../support/commands.js";
import { PROVIDER, urn, WIDGET, widget } from "../patch/fixtures.js";
import { bumpOf } from "../path/fixtures.js";
import { BOOLEAN, listOf, mapOf, RULE, STRING } from "../repair/fixtures.js";

const types = { "acme:index/rule:Rule": { type: "object", properties: { mountToken: BOOLEAN } } };
const schemaWith = (inputProperties, requiredInputs = []) =>
  compactSchema({ resources: { [WIDGET]: { inputProperties, requiredInputs } }, types }, "schema");
const common = { podSpec: RULE, tags: mapOf(STRING), mode: STRING };
const schemas = {
  old: schemaWith({ ...common, name: STRING, zones: STRING }),
  target: schemaWith({ ...common, scriptName: STRING, zones: listOf(STRING) }, ["scriptName"]),
};
const known = { provider: "acme", to: "2.0.0", schemas, edits: [], language: "nodejs", commands };

function hintFor(values, { inputs = {}, ...more } = {}) {
  const anomaly = {
    kind: "update",
    urn: urn(WIDGET, "web"),
    provider: "acme",
    paths: values.map(({ path }) => path),
    values,
  };
  return advise(anomaly, { ...known, resources: [widget("web", { inputs })], ...more })
    .hint.split("\n")
    .slice(0, -1);
}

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
  [{ path: "mode", after: true }, {}, "write `mode: false`."],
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
  [{ path: "zones", before: "a", after: ["a"] }, {}, "changes from string to list"],
])("%j with %j: %s", (value, more, expected) => {
  expect(hintFor([value], more)).toEqual([expect.stringContaining(expected)]);
});

test("a property that is gone beside a new required one is one piece of advice", () => {
  expect(
    hintFor([
      { path: "name", before: "a" },
      { path: "scriptName", after: "" },
    ]),
  ).toEqual(['name is removed, and scriptName is new and required. If it is the same thing, write `scriptName: "a"`.']);
});

test("an error that names a removed setting leads to the command that removes it", () => {
  const edits = ["oldKey", "unnamed"].map((name) => ({
    urn: urn(PROVIDER, "default_1_0_0"),
    about: "input",
    path: [name],
    message: `${name} is removed.`,
    isRemoved: true,
  }));
  const { hint } = advise(
    { kind: "error", provider: "acme", message: 'unknown key "old_key"', hint: "" },
    { ...known, edits },
  );

  expect(hint).toBe(
    "Edit the stack's config for acme 2.0.0, and run again:\nacme:oldKey: oldKey is removed. Run `pulumi config rm acme:oldKey --stack dev`.",
  );
});

test("a provider that cannot read the state keeps its own advice, and is told only of that resource's edits", () => {
  const failed = errorAnomaly([{ urn: urn(WIDGET, "web"), message: "cannot read tags" }], { bumps: [bumpOf()] });
  const edits = ["web", "other"].map((name) => ({ urn: urn(WIDGET, name), path: ["tags"], message: `Of ${name}.` }));

  const advised = advise({ ...failed, provider: "acme" }, { ...known, edits });

  expect(advised.hint.split("\n")).toEqual([
    failed.hint,
    "acme 2.0.0 also needs these edits to the program:",
    "Of web.",
  ]);
  expect(canBisect(advised)).toBe(true);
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
