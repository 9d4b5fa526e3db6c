// For those who come once the new version is deployed, or half deployed.
import { expect, test } from "vitest";
import { hopsOf, ONE_HOP, schemaOf } from "../../support/reports.mjs";
import { providerVersions, resourceNamed, sandbox, WIDGET } from "../../support/sandbox.mjs";
import { commandsIn, paste } from "../../support/shims.mjs";
import { expectNothingToDeploy, number, outcomeOf } from "./shared.js";

const GADGET = "acme:index:Gadget";

test("a stack that a failed up left on the target is cured, and is then left alone", async () => {
  const web = 'const web = new acme.Widget("web", { size: 1 });';
  const box = await sandbox({
    providers: ONE_HOP,
    program: web,
    rules: [
      { method: "Create", name: "web", set: { zone: ["a"] } },
      { method: "Create", name: "extra", fail: "quota exceeded" },
    ],
  });
  await box.run("npm", "install", "@pulumi/acme@2.0.0");
  box.setProgram(`${web}\nnew acme.Widget("extra", {}, { dependsOn: web });`);
  await expect(box.up()).rejects.toThrow("quota exceeded");
  expect(resourceNamed(await box.state(), "web").provider).toContain("default_2_0_0");

  box.setProgram(web);
  box.setRules([
    { versions: "2", unwrap: "zone" },
    { versions: "2", when: { path: "zone", is: "list" }, replace: "size" },
  ]);
  expect((await box.cli("status", "--check")).code).not.toBe(0);

  const cured = await outcomeOf(box, "--yes");
  expect([cured.status, hopsOf(cured.json)], cured.stdout).toEqual(["upgraded", ["2.0.0"]]);
  expect(resourceNamed(await box.state(), "web").outputs.zone).toBe("a");
  expect((await box.cli("status", "--check")).code).toBe(0);
  await expectNothingToDeploy(box);

  // A refresh would record this, but that is no reason to write a sound stack.
  box.cloud.drift("web", { load: 7 });
  const before = box.digest();
  const again = await outcomeOf(box, "--yes");
  expect([again.code, again.status, box.digest()], again.stdout).toEqual([0, "up-to-date", before]);
});

test("after a deployment, the command that a refused rollback prints goes back a major and a type's name", async () => {
  const program = (type: string, size: number) => `new acme.${type}("web", { size: ${size} });`;
  const box = await sandbox({
    providers: ONE_HOP,
    typedSdks: true,
    program: program("Widget", 1),
    schemas: [
      { versions: "1", schema: schemaOf({ [WIDGET]: { size: number } }) },
      { versions: "2", schema: schemaOf({ [GADGET]: { size: number, aliases: [WIDGET] } }) },
    ],
    rules: [
      { versions: "1", type: GADGET, fail: `unknown resource type ${GADGET}` },
      { versions: "2", type: WIDGET, fail: `unknown resource type ${WIDGET}` },
    ],
  });
  const { id } = resourceNamed(await box.state(), "web");
  const upgraded = await outcomeOf(box, "--rewrite", "--yes");
  expect([upgraded.status, box.read("index.js")], upgraded.stdout).toEqual([
    "upgraded",
    expect.stringContaining(program("Gadget", 1)),
  ]);
  box.setProgram(program("Gadget", 2));
  await box.up();

  const refused = await box.cli("rollback", "--yes", "--json");
  expect(refused.json.error.code, refused.stdout).toBe("rollback-refused");
  const [wayBack] = commandsIn(refused.json.error.hint, "upgrade-stack");
  box.setProgram(program("Widget", 2));
  const { code, stdout, stderr } = await paste(box, `${wayBack} --yes`);

  expect([code, box.installedVersion("@pulumi/acme")], stdout + stderr).toEqual([0, "1.0.0"]);
  const state = await box.state();
  expect(providerVersions(state, "acme")).toEqual(["1.0.0"]);
  expect(resourceNamed(state, "web")).toMatchObject({ type: WIDGET, id, outputs: { size: 2 } });
  await expectNothingToDeploy(box);
});
