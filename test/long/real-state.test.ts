import { expect, test } from "vitest";
import { brief, hopsOf, ONE_HOP, planText, TO_2 } from "../support/reports.mjs";
import { NEWEST_CLI, OLDEST_CLI, providerVersions, resourceNamed, sandbox } from "../support/sandbox.mjs";

test.each([OLDEST_CLI, NEWEST_CLI])("on CLI %s, state as it really is arrives whole", async (cli) => {
  const box = await sandbox({
    cli,
    providers: { ...ONE_HOP, myacme: ["1.0.0"] },
    settings: { options: { refresh: "always" } },
    deploy: false,
    program: `
      const east = new acme.Provider("east", { region: "east" });
      const group = new pulumi.ComponentResource("my:index:Group", "group");
      const guarded = new acme.Widget("guarded", { size: 1 }, { parent: group, protect: true, provider: east });
      new acme.Widget("retained", { size: 1 }, { retainOnDelete: true, dependsOn: [guarded], aliases: [{ name: "old" }] });
      new acme.Widget("external", {}, { id: "outside" });
      new acme.Widget("twice", { size: 1 });
      new myacme.Widget("stranger", { size: 1 }, { parent: guarded });`,
  });
  box.cloud.add("outside", { size: 5 });
  box.cloud.add("old-copy", { size: 1 });
  await box.up();
  const state = await box.state();
  state.deployment.resources.push({ ...resourceNamed(state, "twice"), id: "old-copy", delete: true });
  if (cli === NEWEST_CLI) {
    resourceNamed(state, "retained").refreshBeforeUpdate = true;
    Object.assign(state, { version: 4, features: ["refreshBeforeUpdate"] });
  }
  await box.importState(state);
  const before = await box.state();
  box.clearCalls();

  const env = { PULUMI_RUN_PROGRAM: "true", PULUMI_ENABLE_LEGACY_PLUGIN_SEARCH: "true" };
  const { code, json } = await box.cli(...TO_2, "--yes", "--json", { env });

  expect([code, json.status], JSON.stringify(json)).toEqual([0, "upgraded"]);
  expect(brief(json.stacks[0].pendingChanges)).toEqual(["delete twice"]);
  const after = await box.state();
  const outline = ({ deployment }) =>
    deployment.resources
      .filter(({ type }) => !type.startsWith("pulumi:providers:"))
      .map(({ urn, id, parent, protect, retainOnDelete, external, delete: doomed, dependencies }) =>
        JSON.stringify({ urn, id, parent, protect, retainOnDelete, external, doomed, dependencies }),
      )
      .sort();
  expect(outline(after)).toEqual(outline(before));
  expect([providerVersions(after, "acme"), providerVersions(after, "myacme")]).toEqual([["2.0.0"], ["1.0.0"]]);
  expect(resourceNamed(after, "guarded").provider).toBe(resourceNamed(before, "guarded").provider);
  const read = new Set(box.calls({ method: "Read", version: "2.0.0" }).map(({ name }) => name));
  expect(read).toEqual(new Set(["guarded", "retained", "external", "twice"]));
  expect(box.calls({ method: "Read", provider: "myacme" })).toEqual([]);
  expect(box.writes()).toEqual([]);
});

test("a stack steps off a bad release only when asked to", async () => {
  const box = await sandbox({ providers: { acme: ["2.1.0", "2.0.0", "1.0.0"] } });
  box.write("upgrade-stack.yaml", planText({ blocked: [{ id: "bad", versions: "2.1.0", reason: "It is broken." }] }));
  const to = (version, ...more) => box.cli("--provider", "acme", "--to", version, "--yes", "--json", ...more);

  expect(await to("2.0.0")).toMatchObject({
    code: 2,
    json: { error: { hint: expect.stringContaining("--allow-downgrade") } },
  });
  expect((await to("1.0.0")).json.error.hint).toContain("--allow-downgrade");
  const { json } = await to("2", "--allow-downgrade");

  expect([json.status, hopsOf(json), json.stacks[0].advisories[0].id]).toEqual(["upgraded", ["2.0.0"], "bad"]);
  expect([providerVersions(await box.state(), "acme"), box.installedVersion("@pulumi/acme")]).toEqual([
    ["2.0.0"],
    "2.0.0",
  ]);
});

test("hops use today's credentials, and the state keeps its own", async () => {
  const box = await sandbox({
    providers: ONE_HOP,
    config: { "acme:region": "north" },
    secrets: { "acme:token": "expired" },
  });
  await box.pulumi("config", "set", "--secret", "acme:token", { input: "renewed" });
  box.setRules([{ token: "renewed" }]);
  const { inputs } = resourceNamed(await box.state(), "default_1_0_0");

  const { json } = await box.cli(...TO_2, "--yes", "--json");

  expect(json.status, JSON.stringify(json)).toBe("upgraded");
  expect(resourceNamed(await box.state(), "default_2_0_0").inputs).toEqual({ ...inputs, version: "2.0.0" });
});

test("with --run-program a provider gets its settings from the program in each hop", async () => {
  const box = await sandbox({
    cli: NEWEST_CLI,
    providers: { acme: ["1.0.0", "2.0.0", "3.0.0"], other: ["1.0.0"] },
    files: { "token.txt": "expired" },
    program: `
      const token = require("node:fs").readFileSync("token.txt", "utf8");
      const provider = new acme.Provider("main", { token, settingsFile: __dirname + "/settings" });
      new acme.Widget("web", { size: 1 }, { provider });
      new other.Widget("stranger", { size: 1 });`,
  });
  box.write("token.txt", "renewed");
  box.setRules([{ provider: "acme", token: "renewed" }]);
  const to3 = ["--provider", "acme", "--to", "3.0.0", "--yes", "--json"];

  const plain = await box.cli(...to3, "--no-repair");
  expect([plain.code, plain.json.error.hint]).toEqual([1, expect.stringContaining("--run-program")]);

  box.clearCalls();
  const { json } = await box.cli(...to3, "--run-program");
  expect(json.status, JSON.stringify(json)).toBe("upgraded");
  expect(box.calls({ method: "Read" }).map(({ name, version }) => `${name} ${version}`)).toEqual([
    "web 2.0.0",
    "web 3.0.0",
  ]);
  expect(resourceNamed(await box.state(), "main").inputs.settingsFile).toBe(`${box.dir}/settings`);
  expect(box.writes()).toEqual([]);
});
