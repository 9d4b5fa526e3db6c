// Each piece of advice is taken from the report as it is printed, and its anomaly must then go.
import { expect, test } from "vitest";
import { brief, ONE_HOP, schemaOf } from "../../support/reports.mjs";
import { sandbox, WIDGET } from "../../support/sandbox.mjs";
import { commandsIn, paste } from "../../support/shims.mjs";
import { anomalyOf, expectNothingToDeploy, fillsIn, messagesOf, number, outcomeOf, string } from "./shared.js";

const zone = { ...string, deprecationMessage: "Use location instead." };
const WIDGETS = schemaOf({ [WIDGET]: { size: number, tier: string, label: string, zone, location: string } });

const onTarget = (rule: object) => ({ versions: "2", ...rule });

function codeIn(hint: string, pattern: RegExp): string {
  expect(hint).toMatch(pattern);
  return pattern.exec(hint)?.[1] ?? "";
}

test("a value to write, a change to ignore, a property to put back and a component's transform", async () => {
  const program = ({ input = "", option = "", place = 'zone: "a"', transform = "" } = {}) => `
new acme.Widget("defaulted", { size: 1, ${input} });
new acme.Widget("reread", { size: 1, label: "Shop" }, { ${option} });
new acme.Widget("edited", { size: 1, ${place} });
new (require("kit").Kit)("kit", { size: 1 }, { ${transform} });`;
  const withTier = ["defaulted", "kit-widget"];
  const box = await sandbox({
    providers: ONE_HOP,
    typedSdks: true,
    schemas: [{ schema: WIDGETS }],
    components: { kit: { "1.0.0": { "@pulumi/acme": "*" } } },
    dependencies: { kit: "1.0.0" },
    program: program(),
    rules: [
      { versions: "1", name: withTier, method: "Create", set: { tier: "silver" } },
      ...fillsIn("tier", "gold", onTarget({ name: withTier })),
      onTarget({ name: "reread", set: { label: "shop", "inputs.label": "shop" } }),
      onTarget({ forcesNew: ["zone", "location"] }),
    ],
  });
  // The user has followed the deprecation, as a part of the upgrade.
  await box.run("npm", "install", "@pulumi/acme@2.0.0");
  box.setProgram(program({ place: 'location: "a"' }));

  const blocked = await outcomeOf(box, "--dry-run");
  expect(brief(blocked.anomalies), blocked.stdout).toEqual([
    "replace edited location zone",
    "update defaulted tier",
    "update kit-widget tier",
    "update reread label",
  ]);
  const hintFor = (name: string): string => anomalyOf(blocked, name).hint;
  expect(anomalyOf(blocked, "edited").cause).toBe("program");
  const dropped = codeIn(
    hintFor("edited"),
    /^Your edit does this.* no longer gives (\w+)\. It is deprecated.*Put it back/m,
  );
  box.setProgram(
    program({
      input: codeIn(hintFor("defaulted"), /has a new default\. To keep it as it is, write `(.*?)`/),
      option: codeIn(hintFor("reread"), /is read differently.* add the option `(.*?)`/),
      place: `${dropped}: "a"`,
      transform: codeIn(hintFor("kit-widget"), /give the component kit, which makes this resource, the option `(.*?)`/),
    }),
  );

  const upgraded = await outcomeOf(box, "--yes");
  expect([upgraded.status, upgraded.pendingChanges], upgraded.stdout).toEqual(["upgraded", []]);
  await expectNothingToDeploy(box);
});

test("a setting to take out of the stack's config, for which --rewrite is not offered", async () => {
  const withSettings = (inputProperties: object) => ({ ...WIDGETS, provider: { inputProperties } });
  const box = await sandbox({
    providers: ONE_HOP,
    typedSdks: true,
    config: { "acme:region": "east", "acme:loadFile": "false" },
    schemas: [
      { versions: "1", schema: withSettings({ region: string, loadFile: string }) },
      { versions: "2", schema: withSettings({ region: string }) },
    ],
    rules: [onTarget({ method: "CheckConfig", when: { path: "inputs.loadFile" }, fail: 'unknown key "loadFile"' })],
  });

  // A repair would take the setting out by itself.
  const blocked = await outcomeOf(box, "--dry-run", "--no-repair");
  expect(blocked.anomalies, blocked.stdout).toMatchObject([{ kind: "error" }]);
  expect(messagesOf(blocked.json.notices, "rewrite")).toEqual([]);

  const [removal] = commandsIn(blocked.anomalies[0].hint, "pulumi config rm");
  expect((await paste(box, removal)).code, blocked.stdout).toBe(0);
  const upgraded = await outcomeOf(box, "--yes", "--no-repair");
  expect(upgraded.status, upgraded.stdout).toBe("upgraded");
  await expectNothingToDeploy(box);
});

test("a provider that fails on one resource hides no change of another", async () => {
  const box = await sandbox({
    providers: ONE_HOP,
    program: 'for (const name of ["unreadable", "changed", "sound"]) new acme.Widget(name, { size: 1 });',
    rules: [
      onTarget({ name: "unreadable", fail: "cannot decode the state" }),
      onTarget({ name: "changed", replace: "size" }),
    ],
  });

  const { code, json, anomalies, stdout } = await outcomeOf(box, "--dry-run");

  expect([code, brief(anomalies)], stdout).toEqual([7, ["error unreadable", "replace changed size"]]);
  expect(messagesOf(json.notices, "rewrite")).toEqual([]);
});
