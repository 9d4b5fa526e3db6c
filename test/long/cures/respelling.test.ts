// Version 2 holds each input against the stored output, letter by letter, and replaces a resource for any difference.
import { createHash } from "node:crypto";
import { expect, test } from "vitest";
import { brief, nameOf, ONE_HOP } from "../../support/reports.mjs";
import { resourceNamed, sandbox } from "../../support/sandbox.mjs";
import { expectNothingToDeploy, outcomeOf, SECRET } from "./shared.js";

const sha1 = (text: string): string => createHash("sha1").update(text).digest("hex");

const POLICY = '{"allow":["read","write"],"version":1}';

/** For each resource, the code that gives its `value`, and what version 1 stores for it. */
const SAME = {
  blank: { given: "undefined", stored: "" },
  digest: { given: '"a certificate"', stored: sha1("a certificate") },
  secretDigest: { given: `pulumi.secret("${SECRET}")`, stored: sha1(SECRET) },
  json: { given: `'${POLICY}'`, stored: '{ "version": 1, "allow": ["read", "write"] }' },
};
const DIFFERENT = {
  notBlank: { given: "undefined", stored: " " },
  otherDigest: { given: '"a certificate"', stored: sha1("another certificate") },
  otherSecretDigest: { given: `pulumi.secret("${SECRET}")`, stored: sha1("another key") },
  otherJson: { given: `'${POLICY}'`, stored: '{"allow":["write","read"],"version":1}' },
};

const isStrictWith = (name: string[]) => ({ versions: "2", name, againstOutput: "value", forcesNew: "value" });
const replacements = (names: string[]): string[] => names.map((name) => `replace ${name} value`).sort();

function respelled({ hops }): string[] {
  const patches = hops.flatMap((hop) => hop.patches).filter(({ id }) => id.startsWith("respell-"));
  return patches.map(({ urn }) => nameOf(urn)).sort();
}

test("the state takes the target's spelling of the same value, and any other value blocks", async () => {
  const resources = Object.entries({ ...SAME, ...DIFFERENT });
  const [same, different] = [Object.keys(SAME).sort(), Object.keys(DIFFERENT)];
  const box = await sandbox({
    providers: ONE_HOP,
    program: resources
      .map(([name, { given }]) => `new acme.Widget("${name}", { size: 1, value: ${given} });`)
      .join("\n"),
    rules: resources.map(([name, { stored }]) => ({ name, method: "Create", set: { value: stored } })),
  });

  // The cloud has the last word: for this resource, a read finds another value once the state is respelled.
  const readsOtherJson = { name: "json", when: { path: "value", equals: POLICY }, set: { value: '{"allow":[]}' } };
  box.setRules([isStrictWith([...same, ...different]), readsOtherJson]);
  const blocked = await outcomeOf(box, "--yes");
  expect([blocked.code, brief(blocked.anomalies)], blocked.stdout).toEqual([7, replacements([...different, "json"])]);

  box.setRules([isStrictWith(same)]);
  const unrepaired = await outcomeOf(box, "--dry-run", "--no-repair");
  expect(brief(unrepaired.anomalies), unrepaired.stdout).toEqual(replacements(same));

  const upgraded = await outcomeOf(box, "--yes");
  expect([upgraded.status, upgraded.pendingChanges, respelled(upgraded)], upgraded.stdout).toEqual([
    "upgraded",
    [],
    same,
  ]);
  expect(resourceNamed(await box.state(), "secretDigest").outputs.value.plaintext).toBe(JSON.stringify(SECRET));
  expect(await box.rawState()).not.toContain(SECRET);
  await expectNothingToDeploy(box);
});

test("a real change of a resource that is being renamed is one anomaly, with the advice for a given input", async () => {
  const program = (name: string) =>
    `new acme.Widget("${name}", { value: "on" }, { deleteBeforeReplace: true, aliases: [{ name: "web" }] });`;
  const box = await sandbox({
    providers: ONE_HOP,
    program: program("web"),
    rules: [{ versions: "1", method: "Create", set: { value: "off" } }, isStrictWith(["site"])],
  });
  box.setProgram(program("site"));

  const { anomalies, stdout } = await outcomeOf(box, "--dry-run");

  expect(brief(anomalies), stdout).toEqual(replacements(["site"]));
  expect(anomalies[0].hint).toContain("value is read differently by this release.");
});
