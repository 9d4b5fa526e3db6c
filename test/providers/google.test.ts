import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { providerVersions, resourceNamed, WIDGET } from "../support/sandbox.mjs";
import { addPackage, addressOf, googleSandbox, yamlSandbox } from "../support/yaml-sandbox.mjs";

async function upgrade(box, provider, to) {
  const { code, json, stdout, stderr } = await box.cli("--provider", provider, "--to", to, "--yes", "--json");
  expect([code, json?.status], stdout + stderr).toEqual([0, "upgraded"]);
  return json;
}

async function previewedSteps(box) {
  return JSON.parse((await box.pulumi("preview", "--json")).stdout).steps;
}

test("a labelled template that a plain bump would replace is upgraded on the real Google provider", async () => {
  const box = await googleSandbox({
    version: "4.84.0",
    resources: {
      template: {
        type: "google:ComputeInstanceTemplate",
        properties: {
          name: "worker",
          machineType: "e2-small",
          labels: { team: "web" },
          disks: [{ sourceImage: "projects/debian-cloud/global/images/debian-11" }],
          networkInterfaces: [{ network: "default" }],
        },
      },
    },
  });
  const deployed = resourceNamed(await box.state(), "template");

  const bumped = box.copyProject("bumped");
  await addPackage(bumped, "google", "6.4.0");
  await bumped.pulumi("stack", "select", "dev");
  expect(await previewedSteps(bumped)).toContainEqual(expect.objectContaining({ op: "replace", urn: deployed.urn }));

  const report = await upgrade(box, "google", "6.4.0");

  const { hops } = report.stacks[0];
  expect(hops[0].from).toBe("4.84.0");
  expect(hops.map(({ version }) => version)).toEqual([expect.stringMatching(/^5\./), "6.4.0"]);
  expect(hops[0].patches).toContainEqual(expect.objectContaining({ urn: deployed.urn }));

  const state = await box.state();
  expect(providerVersions(state, "google")).toEqual(["6.4.0"]);
  expect(resourceNamed(state, "template").id).toBe(deployed.id);
  expect(parse(box.read("Pulumi.yaml")).packages.google.parameters).toEqual([addressOf("google"), "6.4.0"]);
  // The YAML host takes the version from this file, not from Pulumi.yaml.
  expect(box.read("sdks/google/google-6.4.0.yaml")).toBe(bumped.read("sdks/google/google-6.4.0.yaml"));
  expect(box.exists("sdks/google/google-4.84.0.yaml")).toBe(false);

  await box.pulumi("preview", "--expect-no-changes");
  expect(box.api.requests).not.toEqual([]);
  expect(box.api.writes()).toEqual([]);
});

describe("a YAML project on a stand-in provider", () => {
  const properties = { size: { type: "number" } };
  const schemas = [{ schema: { resources: { [WIDGET]: { inputProperties: properties, properties } } } }];
  const widget = `
  web:
    type: ${WIDGET}
    properties: { size: 1 }`;

  test.each([
    {
      pin: "options.version",
      program: `resources:${widget}
    options:
      version: 1.0.0 # the pin
`,
    },
    {
      pin: "an explicit default provider",
      program: `resources:
  main:
    type: pulumi:providers:acme
    defaultProvider: true
    options:
      version: 1.0.0 # the pin${widget}
`,
    },
    {
      pin: "packages",
      program: `packages:
  acme: acme@1.0.0 # the pin
resources:${widget}
`,
      files: { "sdks/acme/acme-1.0.0.yaml": "packageDeclarationVersion: 1\nname: acme\nversion: 1.0.0\n" },
    },
  ])("is upgraded when pinned by $pin", async ({ program, files }) => {
    const box = await yamlSandbox({ program, files, schemas });
    const before = box.read("Pulumi.yaml");
    expect(providerVersions(await box.state(), "acme")).toEqual(["1.0.0"]);

    await upgrade(box, "acme", "3.0.0");

    expect(box.read("Pulumi.yaml")).toBe(before.replace("1.0.0", "3.0.0"));
    expect(providerVersions(await box.state(), "acme")).toEqual(["3.0.0"]);
    expect(box.calls({ method: "Read", version: "2.0.0" })).not.toEqual([]);
    expect(box.writes()).toEqual([]);

    box.clearCalls();
    await box.pulumi("preview", "--expect-no-changes");
    expect(box.calls({ method: "Diff" })).toMatchObject([{ name: "web", version: "3.0.0" }]);
  });
});
