import { expect, test } from "vitest";
import { brief, ONE_HOP, planText, schemaOf, TO_2 } from "../support/reports.mjs";
import { providerVersions, resourceNamed, sandbox, WIDGET } from "../support/sandbox.mjs";

const DRY = [...TO_2, "--dry-run", "--json"];
const string = { type: "string" };

test("every kind of change is an anomaly, and the suggested allowances accept exactly those", async () => {
  const box = await sandbox({
    providers: ONE_HOP,
    program: `
      const isNew = acme.version !== "1.0.0";
      for (const name of ["updated", "replaced", "renumbered", "calm"]) new acme.Widget(name, { size: 1 });
      new acme.Widget("forgetful", { size: 1 });
      new acme.Widget(isNew ? "added" : "dropped", { size: 1 });
      exports.sdk = acme.version;
      exports.steady = "same";`,
    rules: [
      {
        versions: "1.0.0",
        method: "Create",
        name: "forgetful",
        set: { kept: "a", retired: "b", key: "c" },
        secret: "key",
      },
      { versions: "2.0.0", name: "forgetful", remove: ["kept", "retired", "key"] },
      { versions: "2.0.0", name: "updated", update: "size" },
      { versions: "2.0.0", name: "replaced", replace: "size" },
      { versions: "2.0.0", name: "renumbered", id: "another" },
    ],
    schemas: [{ schema: schemaOf({ [WIDGET]: { size: { type: "number" }, kept: string } }) }],
  });
  const expected = [
    "create added",
    "delete dropped",
    "id-change renumbered",
    "output fixture-dev sdk",
    "output-lost forgetful kept",
    "replace replaced size",
    "update updated size",
  ];

  const blocked = await box.cli(...TO_2, "--dry-run");

  expect(blocked.code, blocked.stderr).toBe(7);
  expect(blocked.stdout).toMatch(
    /replace at acme 2\.0\.0\n +replaced \(acme:index:Widget\)\n +size: 1 .*\n.*\n +Try: /,
  );
  expect(blocked.stdout).toContain("blocked: 7 anomalies. Nothing was written.");

  const { anomalies } = (await box.cli(...DRY)).json.stacks[0];
  const allowances = anomalies.map(({ allowance }, index) => ({ id: `seen-${index}`, reason: "Fine.", ...allowance }));
  box.write("upgrade-stack.yaml", { formatVersion: 1, provider: "acme", allowances });
  box.clearCalls();
  const { code, json } = await box.cli(...TO_2, "--yes", "--json");

  expect([code, json.status], JSON.stringify(json)).toEqual([0, "upgraded"]);
  expect(brief(json.stacks[0].allowances.flatMap(({ changes }) => changes))).toEqual(expected);
  expect(brief(json.stacks[0].pendingChanges)).toEqual(
    expected.filter((line) => !/^(id-change|output-lost)/.test(line)),
  );
  expect(new Set(json.stacks[0].pendingChanges.map(({ because }) => because))).toEqual(new Set(["allowance"]));
  expect(json.stacks[0].notices).toMatchObject([
    { kind: "kept", message: expect.stringContaining("key") },
    { kind: "output-removed", message: expect.stringContaining("retired") },
  ]);
  expect(box.calls({ version: "1.0.0", method: "Diff" }), "no candidate, so no baseline").toEqual([]);
  expect(box.writes()).toEqual([]);
});

test("undeployed edits pass as already there, and drift needs --accept-drift", async () => {
  const program = (size) => `new acme.Widget("edited", { size: ${size} }); new acme.Widget("drifted", { size: 1 });`;
  const box = await sandbox({ providers: ONE_HOP, program: program(1) });
  box.setProgram(program(2));
  box.cloud.drift("drifted", { size: 9 });

  const refused = await box.cli(...DRY);
  expect([refused.code, refused.json.status]).toEqual([7, "blocked"]);
  expect(brief(refused.json.stacks[0].anomalies)).toEqual(["drift drifted size"]);

  const { code, json } = await box.cli(...TO_2, "--yes", "--accept-drift", "--json");
  expect([code, json.status]).toEqual([0, "upgraded"]);
  expect(json.stacks[0].pendingChanges).toMatchObject([
    { kind: "update", urn: expect.stringMatching(/drifted$/), paths: ["size"], because: "drift" },
    { kind: "update", urn: expect.stringMatching(/edited$/), paths: ["size"], because: "baseline" },
  ]);
  expect(box.writes()).toEqual([]);
});

test("what a refresh destroys, and errors, are beyond any allowance", async () => {
  const box = await sandbox({
    providers: ONE_HOP,
    program: `new acme.Widget("gone", { size: 1 }, { protect: true }); new acme.Widget("leaky", { key: pulumi.secret("hunter2-hunter2") });`,
  });
  const gone = resourceNamed(await box.state(), "gone").urn;
  box.write(
    "upgrade-stack.yaml",
    planText({ allowances: [{ id: "any", at: "2.0.0", reason: "No.", urn: gone, operation: "delete" }] }),
  );
  const outcomeWith = async (rules) => {
    box.setRules(rules);
    const { code, json } = await box.cli(...DRY, "--no-repair");
    return { code, ...json, ...json.stacks[0] };
  };

  const destructive = await outcomeWith([
    { versions: "2.0.0", name: "gone", notFound: true },
    { versions: "2.0.0", name: "leaky", reveal: { key: "copy" } },
  ]);
  expect([destructive.code, brief(destructive.anomalies)]).toEqual([7, ["secret-exposed leaky copy", "vanished gone"]]);

  const crashed = await outcomeWith([{ versions: "2.0.0", method: "Check", name: "gone", fail: "size is no more" }]);
  expect([crashed.code, brief(crashed.anomalies)]).toEqual([7, ["error gone"]]);
  expect(crashed.anomalies[0].message).toContain("size is no more");

  const expired = await outcomeWith([{ method: "Read", fail: "the token has expired" }]);
  expect([expired.code, expired.status, expired.error.code]).toEqual([1, "failed", "already-failing"]);

  const elsewhere = await outcomeWith([{ notFound: true }]);
  expect([elsewhere.code, elsewhere.error.code]).toEqual([1, "already-failing"]);
});

test("without the old plugin a clean preview passes, and one with differences is inconclusive", async () => {
  const box = await sandbox({ providers: ONE_HOP, rules: [{ versions: "2.0.0", update: "size" }] });
  box.removePlugin("acme", "1.0.0");

  const unsure = await box.cli(...TO_2, "--yes", "--json");
  expect([unsure.code, unsure.json.status]).toEqual([11, "inconclusive"]);
  expect(unsure.json.stacks[0].notices).toMatchObject([{ kind: "no-baseline" }]);
  expect(providerVersions(await box.state(), "acme")).toEqual(["1.0.0"]);

  box.setRules([]);
  expect((await box.cli(...TO_2, "--yes", "--json")).json.status).toBe("upgraded");
});
