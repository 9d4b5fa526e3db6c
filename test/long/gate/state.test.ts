// The state as it is to be imported, against the state as it was exported.
import { expect, test } from "vitest";
import { ONE_HOP, planText, TO_2 } from "../../support/reports.mjs";
import { NEWEST_CLI, providerVersions, resourceNamed, sandbox, WIDGET } from "../../support/sandbox.mjs";
import { outcomeOf } from "./outcome.js";

const valuesOf = (state, name) => {
  const { id, inputs, outputs } = resourceNamed(state, name);
  return { id, inputs, outputs };
};

test("a secret or an ignored input that the target's read drops or masks is kept, and the rest is migrated", async () => {
  const program = (late) => `
    new acme.Widget("db", { password: "write-only" }, { ignoreChanges: ["password"] });
    new acme.Widget("late", { password: "write-only" }, ${late});
    new acme.Widget("key", { size: 1 });`;
  const box = await sandbox({
    providers: ONE_HOP,
    program: program("{}"),
    rules: [{ method: "Create", name: "key", set: { token: "the-only-copy" }, secret: "token" }],
  });
  box.setProgram(program(`{ ignoreChanges: ["password"] }`));
  box.setRules([
    { versions: "2.0.0", remove: ["password", "inputs.password"], set: { migrated: true } },
    { versions: "2.0.0", name: "key", set: { token: "********" }, secret: "token" },
  ]);
  const before = await box.state();

  expect(await outcomeOf(box, ...TO_2, "--yes")).toMatchObject({
    status: "upgraded",
    notices: ["kept db", "kept key", "kept late"],
  });

  const after = await box.state();
  for (const name of ["db", "late", "key"]) {
    const old = valuesOf(before, name);
    expect(valuesOf(after, name)).toEqual({ ...old, outputs: { ...old.outputs, migrated: true } });
  }
});

test("where the kept value is not clean, the run blocks, and an allowance lets the refresh have its way", async () => {
  const box = await sandbox({
    providers: ONE_HOP,
    rules: [
      { method: "Create", set: { token: "old-spelling" }, secret: "token" },
      { versions: "2.0.0", set: { token: "new-spelling" }, secret: "token" },
      { versions: "2.0.0", when: { path: "token", equals: "old-spelling" }, update: "size" },
    ],
  });

  const { anomalies, stack } = await outcomeOf(box, ...TO_2, "--dry-run");
  expect(anomalies).toEqual(["output-lost web token", "update web size"]);

  const { allowance } = stack.anomalies.find(({ kind }) => kind === "output-lost");
  box.write("upgrade-stack.yaml", planText({ allowances: [{ id: "token", reason: "Respelled.", ...allowance }] }));
  expect(await outcomeOf(box, ...TO_2, "--yes")).toMatchObject({ status: "upgraded", pending: [] });
});

test("what the old version cannot read either, in whatever words, keeps its record and is named", async () => {
  const names = ["forbidden", "used", "renumbered", "leaky"];
  const box = await sandbox({
    program: `
      for (const name of ${JSON.stringify([...names, "web"])}) new acme.Widget(name, { key: pulumi.secret("key-of-" + name) });
      new acme.Resource("acme:index:Token", "token", { size: 1 });`,
    files: {
      "upgrade-stack.yaml": planText({
        noRefresh: [{ id: "renews", reason: "It renews.", types: ["acme:index:Token"] }],
      }),
    },
  });
  box.setRules([
    { versions: "1.0.0", name: ["forbidden", "used"], method: "Read", fail: "403 Forbidden" },
    { versions: ">=2", name: "forbidden", method: "Read", fail: "permission denied" },
    { versions: ">=2", name: "used", notFound: true },
    { name: "renumbered", id: "another" },
    { name: "leaky", reveal: { key: "copy" } },
    { versions: ">=2", type: WIDGET, set: { migrated: true } },
  ]);
  const before = await box.state();

  const { status, notices } = await outcomeOf(box, "--provider", "acme", "--to", "3.0.0", "--yes");

  expect([status, notices]).toEqual(["upgraded", [...names, "token"].sort().map((name) => `not-refreshed ${name}`)]);
  const after = await box.state();
  for (const name of [...names, "token"]) expect(valuesOf(after, name)).toEqual(valuesOf(before, name));
  expect([providerVersions(after, "acme"), resourceNamed(after, "web").outputs.migrated]).toEqual([["3.0.0"], true]);
  expect(box.calls({ method: "Read", name: "token" })).toEqual([]);
});

test("a refresh that runs the program records none of its undeployed options or names", async () => {
  const box = await sandbox({
    cli: NEWEST_CLI,
    providers: { ...ONE_HOP, other: ["1.0.0"] },
    program: `
      new acme.Widget("db", { size: 1 }, { protect: true, retainOnDelete: true });
      new acme.Widget("web", { size: 1 }); new other.Widget("stranger", {});`,
  });
  box.setProgram(`
    new acme.Widget("db", { size: 1 });
    new acme.Widget("site", { size: 1 }, { aliases: [{ name: "web" }] }); new other.Widget("stranger", {});`);
  box.setRules([{ versions: "2.0.0", set: { migrated: true } }]);

  const { status, stdout } = await outcomeOf(box, ...TO_2, "--yes", "--run-program");

  expect(status, stdout).toBe("upgraded");
  const state = await box.state();
  expect(resourceNamed(state, "db")).toMatchObject({ protect: true, retainOnDelete: true });
  expect(resourceNamed(state, "web").outputs.migrated).toBe(true);
});
