import { expect, test } from "vitest";
import { bump, expectStatus, plainPreview } from "../../support/known-faults.mjs";
import { resourceNamed, sandbox } from "../../support/sandbox.mjs";

const SERVICE_V1 = "fastly:index/servicev1:Servicev1";
const SERVICE_VCL = "fastly:index/serviceVcl:ServiceVcl";
const ERROR = "missing required field 'ServiceVersion'";

const providers = { fastly: ["3.4.0", "3.10.0", "4.0.3"] };
const rules = [
  { method: "Create", name: "cdn", set: { activeVersion: 1, clonedVersion: 1 } },
  { versions: ">=3.5.0 <4.0.3", method: "Update", preview: false, fail: ERROR },
  { versions: ">=4", type: SERVICE_V1, method: "Read", fail: "unrecognized resource type" },
];

test("the releases that break a service's updates are refused, and a stack already on one is told", async () => {
  const service = (comment) => `new fastly.Resource("${SERVICE_V1}", "cdn", { comment: "${comment}" });`;
  const box = await sandbox({ providers, rules, program: service("first") });

  const { anomalies } = await expectStatus("blocked", box, "--provider", "fastly", "--to", "3.10.0", "--yes");
  expect(anomalies).toMatchObject([{ kind: "blocked-release", hint: expect.stringContaining("4.0.3") }]);
  expect(box.calls()).toEqual([]);

  await bump(box, "fastly", "3.10.0");
  await box.up();
  box.setProgram(service("second"));
  expect(await plainPreview(box)).toMatchObject({ code: 0, changes: ["update cdn"] });
  await expect(box.up()).rejects.toThrow(ERROR);

  const { json } = await box.cli("path", "--provider", "fastly", "--to", "4.0.3", "--json");
  expect(json.stacks[0].advisories).toContainEqual(
    expect.objectContaining({ reason: expect.stringMatching(/on 3\.10\.0.*never have reached Fastly.*4\.0\.3/) }),
  );
});

test("a service that the renames of 4.0.0 would delete is carried over", async () => {
  const program = (service, logging, items) => `
    const cdn = new fastly.Resource("${service}", "cdn", { ${logging}: [{ name: "archive" }] });
    new fastly.Resource("fastly:index/${items}", "redirects", { serviceId: cdn.id });`;
  const box = await sandbox({
    providers,
    rules,
    program: program(SERVICE_V1, "s3loggings", "serviceDictionaryItemsv1:ServiceDictionaryItemsv1"),
  });
  box.setProgram(program(SERVICE_VCL, "loggingS3s", "serviceDictionaryItems:ServiceDictionaryItems"));
  await bump(box, "fastly", "4.0.3");
  expect((await plainPreview(box)).changes).toEqual(expect.arrayContaining(["create cdn", "delete cdn"]));

  const { hops } = await expectStatus("upgraded", box, "--provider", "fastly", "--yes");

  expect(hops.map(({ version }) => version)).toEqual(["4.0.3"]);
  const state = await box.state();
  const cdn = resourceNamed(state, "cdn");
  expect(cdn).toMatchObject({ type: SERVICE_VCL, id: "dev-cdn-1", urn: expect.stringContaining(SERVICE_VCL) });
  expect(cdn.outputs).toEqual({ activeVersion: 1, clonedVersion: 1, loggingS3s: [{ name: "archive" }] });
  expect(resourceNamed(state, "redirects").dependencies).toEqual([cdn.urn]);
  expect(box.writes()).toEqual([]);
});
