import { expect, test } from "vitest";
import { ONE_HOP, TO_2 } from "../support/reports.mjs";
import { providerVersions, sandbox } from "../support/sandbox.mjs";

const statuses = ({ stacks }) => Object.fromEntries(stacks.map(({ name, status }) => [name, status]));

test("several stacks are upgraded all together or not at all", async () => {
  const box = await sandbox({ providers: ONE_HOP, stacks: ["dev", "prod"] });
  await box.pulumi("stack", "init", "empty", "--no-select");
  const versions = async () =>
    [providerVersions(await box.state("dev"), "acme"), providerVersions(await box.state("prod"), "acme")].flat();
  const before = box.digest();

  box.setRules([{ versions: "2.0.0", stack: "prod", name: "web", id: "another" }]);
  const blocked = await box.cli(...TO_2, "--all-stacks", "--yes", "--json");
  expect([blocked.code, statuses(blocked.json)]).toEqual([7, { dev: "skipped", empty: "up-to-date", prod: "blocked" }]);
  expect(box.digest()).toEqual(before);

  box.setRules([{ versions: "2.0.0", stack: "prod", backend: "real", update: "size" }]);
  const undone = await box.cli(...TO_2, "-s", "dev", "-s", "prod", "--yes", "--json");
  expect([undone.code, statuses(undone.json)]).toEqual([7, { dev: "rolled-back", prod: "rolled-back" }]);
  expect(await versions()).toEqual(["1.0.0", "1.0.0"]);

  box.setRules([]);
  const done = await box.cli(...TO_2, "--all-stacks", "--yes", "--json");
  expect([done.code, done.json.status, done.json.notices]).toEqual([0, "upgraded", []]);
  expect(await versions()).toEqual(["2.0.0", "2.0.0"]);
});

test("coupled providers move under one preview, and with no flags all that a bot has bumped", async () => {
  const box = await sandbox({
    providers: { ...ONE_HOP, bolt: ["4.0.0", "5.0.0"], calm: ["1.0.0"] },
    program: `
      if (Number(acme.version[0]) + 3 !== Number(bolt.version[0])) throw "these two move together";
      for (const sdk of [acme, bolt, calm]) new sdk.Widget("web", { size: 1 });`,
  });
  const targets = [
    { provider: "acme", to: "2.0.0" },
    { provider: "bolt", to: "5.0.0" },
  ];

  const paired = await box.cli(...TO_2, "--provider", "pulumi-bolt", "--to", "v5.0.0", "--dry-run", "--json");
  expect([paired.json.status, paired.json.targets]).toEqual(["rehearsed", targets]);
  expect(box.calls({ method: "Check", provider: "bolt" })).toHaveLength(1);

  await box.run("npm", "install", "@pulumi/acme@2.0.0", "@pulumi/bolt@5.0.0");
  const { json } = await box.cli("--yes", "--json");
  expect([json.status, json.targets, json.files]).toEqual(["upgraded", targets, []]);
  const state = await box.state();
  expect(["acme", "bolt", "calm"].flatMap((name) => providerVersions(state, name))).toEqual([
    "2.0.0",
    "5.0.0",
    "1.0.0",
  ]);
});

test("under --concurrency, stacks are rehearsed and confirmed at once, and still all or none", async () => {
  const stacks = ["dev", "prod"];
  const box = await sandbox({ providers: ONE_HOP, stacks });
  const objection = { versions: "2.0.0", stack: "prod", backend: "real", update: "size" };
  box.setRules([{ method: "Read", hang: true }]);

  const upgrade = box.start(...TO_2, "--all-stacks", "--concurrency", "2", "--yes", "--json");
  // A call that hangs keeps its stack from finishing, so the other's call shows that both are under way.
  for (const stack of stacks) await box.waitForCall({ method: "Read", stack });
  box.setRules([{ method: "Check", backend: "real", hang: true }]);
  for (const stack of stacks) await box.waitForCall({ method: "Check", backend: "real", stack });
  box.setRules([objection]);
  const { code, json } = await upgrade.result;

  expect([code, statuses(json)]).toEqual([7, { dev: "rolled-back", prod: "rolled-back" }]);
  for (const stack of stacks) expect(providerVersions(await box.state(stack), "acme")).toEqual(["1.0.0"]);
});
