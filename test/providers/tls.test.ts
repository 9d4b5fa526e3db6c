// The real tls provider behind the real bridge. Version 3 stores a digest of each PEM input where version 4 wants the
// text, so a plain bump makes every certificate anew.
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { deployStacks, providerVersions, resourceNamed } from "../support/project.mjs";
import { nameOf, upgradeTo } from "../support/reports.mjs";
import { addPackage, addYamlProject, emptyBridgedSandbox } from "../support/yaml-sandbox.mjs";

const PROGRAM = readFileSync(new URL("programs/tls.yaml", import.meta.url), "utf8");

const outcomeOf = upgradeTo("tls", "4.0.6");

function pemsIn(state) {
  const outputOf = (name, output) => resourceNamed(state, name).outputs[output];
  const revealed = (secret) => JSON.parse(secret.plaintext);
  return {
    keys: ["rootKey", "serverKey"].map((name) => revealed(outputOf(name, "privateKeyPem"))),
    request: outputOf("request", "certRequestPem"),
    certificates: ["root", "server"].map((name) => outputOf(name, "certPem")),
  };
}

test("one command goes from 3.1.0 to 4.0.6, keeps every certificate and shows no key", async () => {
  const box = await emptyBridgedSandbox("tls");
  const project = addYamlProject(box, { program: PROGRAM });
  await addPackage(project, "tls", "3.1.0");
  await deployStacks(project, {});
  const before = pemsIn(await project.state());
  const files = ["--learn", "../learned.yaml", "--html", "../report.html"];

  const upgraded = await outcomeOf(project, "--rewrite", "--yes", ...files);

  expect([upgraded.status, upgraded.pendingChanges, upgraded.allowances], upgraded.stdout).toEqual([
    "upgraded",
    [],
    undefined,
  ]);
  expect(project.read("Pulumi.yaml")).not.toMatch(/keyAlgorithm/i);
  const respellings = upgraded.hops.flatMap(({ patches }) => patches).filter(({ id }) => id.startsWith("respell-"));
  expect(new Set(respellings.map(({ urn }) => nameOf(urn)))).toEqual(new Set(["root", "request", "server"]));

  // The second line of a PEM is the first of its content. The search covers the reports and the run's backup.
  for (const keyText of before.keys.map((key) => key.split("\n")[1])) {
    expect(upgraded.stdout + upgraded.stderr).not.toContain(keyText);
    expect(box.filesContaining(keyText)).toEqual([]);
  }
  expect(project.read("../learned.yaml")).toMatch(/respell:\s+path: caPrivateKeyPem\s+in: outputs\n(?!\s+value)/);

  await project.pulumi("up", "--yes", "--refresh", "--expect-no-changes");
  const after = await project.state();
  expect([providerVersions(after, "tls"), pemsIn(after)]).toEqual([["4.0.6"], before]);
});
