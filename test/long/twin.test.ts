// A few cases of the twin test, and proof that its comparison can fail.
import { join } from "node:path";
import { expect, test } from "vitest";
import { checkout } from "../support/environment.mjs";
import { run } from "../support/run.mjs";
import values from "../support/stand-ins/values.cjs";
import { caseOf } from "../twin/cases.mjs";
import { differencesAfter } from "../twin/compare.mjs";
import { unlisted } from "../twin/differences.mjs";

/** Five that should pass, the last two by a cure, and four that should not, the last for a near miss of a respelling. */
const SEEDS = [2, 182, 1322, 194, 248, 1, 13, 1557, 171];

test("an upgrade passes where the twins agree, and is blocked where they differ", async () => {
  const script = join(checkout, "test", "twin", "run.mjs");

  const { code, stdout, stderr } = await run(process.execPath, [script, `--seeds=${SEEDS}`], { check: false });

  expect([code, stdout.match(/^seed \d+: /gm)?.length], stdout + stderr).toEqual([0, SEEDS.length]);
  expect(stdout).toMatch(/^seed \d+: upgraded:/m);
  expect(stdout).toMatch(/^seed \d+: blocked:/m);
});

test("the first 300 seeds give every resource option", () => {
  const cases = Array.from({ length: 300 }, (_, index) => caseOf(index + 1));
  const source = cases.map(({ deployedSource }) => deployedSource).join("");
  const options = [
    ...["protect", "retainOnDelete", "deletedWith", "dependsOn", "ignoreChanges", "replaceOnChanges", "aliases"],
    ...["deleteBeforeReplace", "additionalSecretOutputs", "customTimeouts", "parent", "provider", "version"],
    ...["import", "id"],
  ];

  expect(options.filter((option) => !source.includes(` ${option}: `))).toEqual([]);
});

const urn = "urn:pulumi:dev::twin::acme:index:Widget::db";
const token = values.secret("s3cret-token");
const outputs = { label: "first", token };
const update = (size) => ({ method: "Update", urn, id: "db-1", oldInputs: { size: 1 }, inputs: { size } });
const create = { method: "Create", urn };
const remove = { method: "Delete", urn, id: "db-1" };

/** What an `up` has done to a stack of one resource. */
function twin({ journal = [], ...fields } = {}) {
  const resources = [{ urn, type: "acme:index:Widget", id: "db-1", inputs: { size: 1 }, outputs, ...fields }];
  return { journal, before: resources, resources };
}

function harms(old, bumped, { pendingChanges = [], notices = [] } = {}) {
  const differences = differencesAfter("up", twin(old), twin(bumped));
  return unlisted(differences, { stacks: [{ pendingChanges, notices }] }).map(({ what }) => what);
}

test.each([
  ["an added Update", {}, { journal: [update(1)] }],
  ["a missing Update", { journal: [update(2)] }, {}],
  ["Update is sent inputs.size: 2 → 3", { journal: [update(2)] }, { journal: [update(3)] }],
  ["Delete comes before Create", { journal: [create, remove] }, { journal: [remove, create] }],
  ["protect: true → nothing", { protect: true }, {}],
  ["a secret in clear", {}, { outputs: { ...outputs, token: "s3cret-token" } }],
  ["a secret in clear", {}, { outputs: { ...outputs, url: "db://s3cret-token@host" } }],
  ["a lost secret", {}, { outputs: { ...outputs, token: values.secret("********") } }],
])("only accepted drift or an allowance excuses this: %s", (what, old, bumped) => {
  const weakly = { notices: [{ kind: "recorded", urn }], pendingChanges: [{ because: "baseline", urn }] };

  expect(harms(old, bumped, weakly)).toEqual([expect.stringContaining(what)]);
  expect(harms(old, bumped, { pendingChanges: [{ because: "drift", urn }] })).toEqual([]);
});

test.each([
  ["inputs.mode", {}, { inputs: { size: 1, mode: "auto" } }],
  ["outputs.label", {}, { outputs: { token } }],
  ["anOptionOfTomorrow", { anOptionOfTomorrow: true }, {}],
  ["a missing Update", { journal: [update(1)] }, {}],
])("a notice about the same resource excuses this: %s", (what, old, bumped) => {
  const beside = [
    { kind: "recorded", urn: `${urn}2` },
    { kind: "import", urn },
  ];

  expect(harms(old, bumped, { notices: beside })).toEqual([expect.stringContaining(what)]);
  expect(harms(old, bumped, { notices: [{ kind: "recorded", urn }] })).toEqual([]);
});

test("blank values make no difference, and a respelled output makes one only if it is read", () => {
  const bumped = twin({
    inputs: { size: 1, public: false, tags: {} },
    outputs: { token, label: "FIRST", note: "new" },
  });

  expect(differencesAfter("up", twin(), bumped)).toEqual([]);
  expect(differencesAfter("up", twin(), bumped, { outputsRead: ["db.label"] })).toHaveLength(1);
});

test("no notice excuses a respelling of an output that held another fact", () => {
  const bumped = twin({ outputs: { token, label: "second" } });
  const differences = differencesAfter("up", twin(), bumped, { outputsToKeep: ["db.label"] });

  const report = { stacks: [{ pendingChanges: [], notices: [{ kind: "recorded", urn }] }] };
  expect(unlisted(differences, report)).toMatchObject([{ what: expect.stringContaining("a fact overwritten") }]);
});
