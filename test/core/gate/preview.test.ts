import { expect, test } from "vitest";
import { differencesIn } from "../../../src/core/gate/changes.js";
import { STEADY } from "../../../src/core/gate/varying.js";
import { encrypted, seal } from "../../../src/core/state/secrets.js";
import { PROVIDER, urn, WIDGET } from "../patch/fixtures.js";
import { bumpOf } from "../path/fixtures.js";
import { changed, confirm, previewOf, providerStep, ROOT, stackOutputs, step, upgradeOf, WEB } from "./fixtures.js";

const expecting = (check = {}, known = []) => ({
  checks: [{ bump: bumpOf(), patches: [], hasResources: true, held: new Set(), ...check }],
  excused: known.map((difference) => ({ ...difference, excuse: { because: "baseline" } })),
  upgrade: upgradeOf({ bumps: [check.bump ?? bumpOf()] }),
  variation: STEADY,
});
const objectionsTo = (preview, expectations) => confirm(preview, expectations).anomalies;
const kindsOf = (findings) => findings.map(({ kind }) => kind);
const HALVES = [step("create-replacement"), step("delete-replaced")];
const DETAILS = { "tags.a": { diffKind: "update" }, zone: { diffKind: "update-replace" } };
const IMPORTED = { resOutputsEvent: step("import", { diffs: ["size"] }).resourcePreEvent };

test.each([
  ["a create", [step("create")], "create", WEB, []],
  ["a delete", [step("delete")], "delete", WEB, []],
  ["an update", [step("update", { diffs: ["size"], detailedDiff: null })], "update", WEB, ["size"]],
  [
    "an update in detail",
    [step("update", { diffs: ["tags"], detailedDiff: DETAILS })],
    "update",
    WEB,
    ["tags.a", "zone"],
  ],
  ["a replacement", [...HALVES, step("replace", { detailedDiff: { zone: DETAILS.zone } })], "replace", WEB, ["zone"]],
  ["a replacement for the provider's sake", [step("replace", { keys: ["provider"] })], "replace", WEB, ["provider"]],
  ["a replacement left half created", [HALVES[0]], "create", WEB, []],
  ["a replacement left half deleted", [HALVES[1]], "delete", WEB, []],
  ["an import that differs", [step("import"), IMPORTED], "update", WEB, ["size"]],
  ["a replaced explicit provider", [providerStep("replace", "eu")], "replace", urn(PROVIDER, "eu"), []],
  [
    "stack outputs that differ",
    [stackOutputs({ a: 1, b: 1, c: 1 }, { a: 2, c: 1, d: 1 })],
    "output",
    ROOT,
    ["a", "b", "d"],
  ],
])("%s is one anomaly", (_, events, kind, which, paths) => {
  expect(objectionsTo(previewOf(step("same"), ...events), expecting())).toMatchObject([
    { kind, urn: which, paths, provider: "acme", hop: "2.0.0" },
  ]);
});

test.each([
  ["a read", [step("read")], []],
  ["swapped default providers", [providerStep("create", "default_2_0_0"), providerStep("delete", "default_1_0_0")], []],
  ["an update of a provider", [providerStep("update", "eu")], ["provider"]],
  ["an import with no difference", [step("import")], ["import"]],
  [
    "a secret stack output",
    [stackOutputs({ a: encrypted("[secret]") }, { a: encrypted("[secret]") })],
    ["not-checked"],
  ],
])("%s is a notice at most", (_, events, notices) => {
  const found = confirm(previewOf(step("same"), ...events), expecting());
  expect({ ...found, notices: kindsOf(found.notices) }).toEqual({ pendingChanges: [], anomalies: [], notices });
});

const INNER = urn(`my:index:Cluster$${WIDGET}`, "inner");
const inner = (on) => step("same", { urn: INNER, on });
const patched = { patches: [{ id: "fix", urn: INNER, at: "2.3.0" }] };

test.each([
  ["all on the target", [inner("default_2_5_0")], {}, [], []],
  ["on the target through a download URL", [inner("default_2_5_0_http_/host")], {}, [], []],
  ["on the target through an explicit provider", [providerStep("same", "eu", "v2.5.0"), inner("eu")], {}, [], []],
  ["on an earlier major", [inner("default_1_9_0")], {}, ["stale-version"], []],
  ["behind a patch that it received", [inner("default_2_1_0")], patched, ["stale-version"], []],
  ["on an earlier minor", [inner("default_2_4_0")], patched, [], ["version"]],
])("a component's resource %s", (_, events, check, anomalies, notices) => {
  const preview = previewOf(step("same", { on: "default_2_5_0" }), ...events);
  const found = confirm(preview, expecting({ bump: bumpOf("1.0.0", "2.5.0"), ...check }));
  expect([kindsOf(found.anomalies), kindsOf(found.notices)]).toEqual([anomalies, notices]);
  for (const { message } of found.anomalies) expect(message).toContain("my:index:Cluster");
});

test.each([
  [[step("same", { on: "default_1_0_0" })], true, ["stale-version"]],
  [[step("same", { on: "default_2_0_01" })], true, ["stale-version"]],
  [[], true, ["stale-version"]],
  [[], false, []],
  [[step("same"), inner("default")], true, ["stale-version"]],
  [[providerStep("same", "default_1_0_0", "1.0.0")], false, ["stale-version"]],
])("a preview that does not show the target (%#)", (events, hasResources, expected) => {
  expect(kindsOf(objectionsTo(previewOf(...events), expecting({ hasResources })))).toEqual(expected);
});

test("the confirming preview objects only to what the rehearsal did not accept", () => {
  const known = differencesIn(previewOf(step("update", { diffs: ["size"] })));
  const preview = previewOf(step("update", { diffs: ["size", "zone"] }));
  expect(objectionsTo(preview, expecting({}, known))).toMatchObject([{ kind: "update", paths: ["zone"] }]);
});

test("errors are one anomaly, whatever is allowed", () => {
  const bump = bumpOf("1.0.0", "2.0.0", { allowances: [{ at: "2.0.0", urn: WEB, operation: "update" }] });
  const preview = { ...previewOf(step("update")), errors: [{ urn: WEB, message: "first" }, { message: "second" }] };
  expect(objectionsTo(preview, expecting({ bump }))).toMatchObject([
    { kind: "error", urn: WEB, message: "first\nsecond" },
  ]);
});

test("a replacement's causes are told from what else it changes", () => {
  expect(objectionsTo(previewOf(...HALVES, step("replace", { detailedDiff: DETAILS })), expecting())).toMatchObject([
    { kind: "replace", paths: ["zone"] },
    { kind: "update", paths: ["tags.a"] },
  ]);
});

const MASKED = encrypted("[secret]");

test.each([
  [
    "a plain input whose output is secret",
    changed({ env: { a: 1, b: 1 } }, { env: { a: 2, b: 1 } }, { outputs: { env: seal({ a: 1, b: 1 }) } }),
    changed({ env: { a: 1, b: 1 } }, { env: { a: 2, b: 1 } }, { outputs: { env: MASKED } }),
  ],
  ["a secret that is removed", changed({ env: seal({ a: 1 }) }, {}), changed({ env: MASKED }, {})],
  [
    "one of two secrets",
    changed({ env: { a: seal(1), b: seal(1) } }, { env: { a: seal(2), b: seal(1) } }),
    changed({ env: { a: MASKED, b: MASKED } }, { env: { a: MASKED, b: MASKED } }),
  ],
])("an edit to %s is confirmed, though the real stack's preview masks it", (_, rehearsed, real) => {
  expect(objectionsTo(previewOf(real), expecting({}, differencesIn(previewOf(rehearsed))))).toEqual([]);
});

test("an edit to a masked secret excuses nothing else in its block", () => {
  const spec = (cidr) => ({ spec: { pw: MASKED, cidr } });
  const known = differencesIn(previewOf(changed(spec("10/8"), spec("10/8"))));
  const preview = previewOf(changed(spec("10/8"), spec("0/0")));
  expect(objectionsTo(preview, expecting({}, known))).toMatchObject([{ paths: ["spec.cidr"] }]);
});

test("errors beyond ten are counted", () => {
  const errors = Array.from({ length: 13 }, (_, index) => ({ urn: urn(WIDGET, `w${index}`), message: "refused" }));
  const [{ message }] = objectionsTo({ ...previewOf(), errors }, expecting());
  expect(message).toMatch(/^refused\nw1: refused\n.*w9: refused\n… and 3 more errors$/s);
});

test("behind the bridge, an explicit provider is on the version in its parameters", () => {
  const parameterization = Buffer.from('{"remote":{"url":"acme","version":"2.0.0"}}').toString("base64");
  const inputs = { version: "0.14.0", __internal: { name: "terraform-provider", version: "0.14.0", parameterization } };
  const explicit = step("same", { urn: urn(PROVIDER, "eu"), type: PROVIDER, new: { inputs } });
  expect(objectionsTo(previewOf(explicit, step("same", { on: "eu" })), expecting())).toEqual([]);
});
