// The edits that `--rewrite` makes with no rule, on TypeScript programs whose SDKs are generated from the schemas.
import { expect, test } from "vitest";
import { brief, ONE_HOP, schemaOf } from "../../support/reports.mjs";
import { resourceNamed, sandbox, WIDGET } from "../../support/sandbox.mjs";
import { expectNothingToDeploy, fillsIn, messagesOf, number, outcomeOf, string } from "./shared.js";

const [GADGET, DEVICE] = ["acme:index:Gadget", "acme:index:Device"];

const OLD = schemaOf({
  [WIDGET]: {
    size: number,
    tier: string,
    algorithm: string,
    host: string,
    legacy: { ...string, deprecationMessage: "This is ignored." },
    ttl: { ...number, deprecationMessage: "Use lifetime instead." },
  },
  [GADGET]: { color: string, weight: number },
});
const INPUTS = { size: number, tier: string, address: string, lifetime: number };
const TARGET = {
  resources: {
    [WIDGET]: { inputProperties: INPUTS, properties: { ...INPUTS, algorithm: string } },
    ...schemaOf({ [DEVICE]: { color: string, weight: number } }).resources,
  },
};

const ACME = {
  providers: ONE_HOP,
  typedSdks: true,
  schemas: [
    { versions: "1", schema: OLD },
    { versions: "2", schema: TARGET },
  ],
};

const onTarget = (rule: object) => ({ versions: "2", ...rule });
const hadTier = (name: string, tier: string) => ({ versions: "1", name, method: "Create", set: { tier } });

/** Version 2 needs no update for an input that it no longer has, or that only has a new name. */
const OVERLOOKS = onTarget({ unchanged: ["algorithm", "legacy", "ttl", "lifetime"] });

const asNotice = ({ file, line, reason, advice }): string => `${file}:${line}: ${reason} ${advice}`;

test("a run without --rewrite lists each kind of edit, and one with it makes those same edits", async () => {
  const box = await sandbox({
    ...ACME,
    typescript: true,
    program: `new acme.Widget("defaulted", { size: 1 });
new acme.Widget("computed", { size: 1, algorithm: "RSA" });
new acme.Widget("ignored", { size: 1, legacy: "on" });
new acme.Widget("moved", { size: 1, host: "example.com" });
new acme.Widget("succeeded", { size: 1, ttl: 60 });
new acme.Gadget("retyped", { color: "red" });`,
    rules: [
      hadTier("defaulted", "silver"),
      ...fillsIn("tier", "gold", onTarget({ name: "defaulted" })),
      onTarget({ rename: { host: "address", "inputs.host": "inputs.address" } }),
      onTarget({ type: GADGET, fail: `unknown resource type ${GADGET}` }),
      OVERLOOKS,
    ],
  });
  const { id } = resourceNamed(await box.state(), "retyped");
  const before = box.digest();

  const blocked = await outcomeOf(box, "--yes");
  expect([blocked.code, messagesOf(blocked.json.notices, "rewrite")], blocked.stdout).toEqual([
    7,
    ["With --rewrite, the run makes 6 edits for you. A rehearsal with them was clean."],
  ]);
  expect(box.digest()).toEqual(before);

  const upgraded = await outcomeOf(box, "--rewrite", "--yes");
  expect([upgraded.status, upgraded.pendingChanges], upgraded.stdout).toEqual(["upgraded", []]);
  expect(upgraded.json.rewrite.made.map(asNotice)).toEqual(messagesOf(blocked.notices, "source-edit"));
  expect(box.read("index.ts")).toContain(`new acme.Widget("defaulted", { size: 1, tier: "silver" });
new acme.Widget("computed", { size: 1 });
new acme.Widget("ignored", { size: 1 });
new acme.Widget("moved", { size: 1, address: "example.com" });
new acme.Widget("succeeded", { size: 1, lifetime: 60 });
new acme.Device("retyped", { color: "red" }, { aliases: [{ type: "${GADGET}" }] });`);
  await expectNothingToDeploy(box);
  expect(resourceNamed(await box.state(), "retyped")).toMatchObject({ type: DEVICE, id });
});

test("a compile error hides no change, and a loop whose resources need different values is left to a person", async () => {
  const program = (tier = "") => `new acme.Widget("computed", { size: 1, algorithm: "RSA" });
for (const name of ["small", "large"]) new acme.Widget(name, { size: 1${tier} });`;
  const box = await sandbox({
    ...ACME,
    typescript: true,
    program: program(),
    rules: [
      hadTier("small", "bronze"),
      hadTier("large", "silver"),
      ...fillsIn("tier", "gold", onTarget({ name: ["small", "large"] })),
      OVERLOOKS,
    ],
  });

  const blocked = await outcomeOf(box, "--dry-run");
  expect(brief(blocked.anomalies), blocked.stdout).toEqual([
    expect.stringMatching(/^error/),
    "update large tier",
    "update small tier",
  ]);
  expect(blocked.anomalies[0].message).toMatch(/'algorithm' does not exist/);
  expect(messagesOf(blocked.json.notices, "rewrite")).toEqual([expect.stringContaining("not enough by themselves")]);
  const [, forLoop] = messagesOf(blocked.notices, "source-edit");
  expect(forLoop).toMatch(/^index\.ts:5: tier has a new default, and the resources that are made here have different/);

  const tiers = Object.fromEntries([...forLoop.matchAll(/"(\w+)" for (\w+)/g)].map(([, tier, name]) => [name, tier]));
  box.setProgram(program(`, tier: ${JSON.stringify(tiers)}[name]`));
  const upgraded = await outcomeOf(box, "--rewrite", "--yes");
  expect([upgraded.status, upgraded.json.rewrite.made.length], upgraded.stdout).toEqual(["upgraded", 1]);
  await expectNothingToDeploy(box);
});

test("an edit that its rehearsal refutes is not made", async () => {
  // The deprecation names `lifetime` as the successor, but version 2 updates a resource that gets it.
  const box = await sandbox({ ...ACME, program: 'new acme.Widget("web", { size: 1, ttl: 60 });' });
  const before = box.digest();

  const { code, json, stdout } = await outcomeOf(box, "--rewrite", "--yes");

  expect([code, json.rewrite.made, box.digest()], stdout).toEqual([7, [], before]);
  expect(json.rewrite.remaining).toMatchObject([{ line: 4, reason: "Widget's ttl is not in acme 2.0.0." }]);
});
