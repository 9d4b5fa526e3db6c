import { expect, test } from "vitest";
import { bump, expectStatus, patchIds, plainPreview } from "../../support/known-faults.mjs";
import { providerVersions, resourceNamed, sandbox } from "../../support/sandbox.mjs";

const RULE = "gcp:compute/forwardingRule:ForwardingRule";
const TEMPLATE = "gcp:compute/instanceTemplate:InstanceTemplate";
const FIELD = "serviceDirectoryRegistrations";
const ERROR = "[service_directory_registrations[0]] missing expected {";

const providers = { gcp: ["6.67.1", "7.0.0", "8.3.1"] };
const UNUSED = `new gcp.Resource("${RULE}", "unused", { portRange: "80" });`;
const storesList = { versions: "6.x", method: "Create", name: "unused", set: { [FIELD]: [] } };
const rejectsList = {
  versions: ">=7.36.0 <8.5.1",
  method: ["Diff", "Read"],
  when: { path: FIELD, is: "list" },
  fail: ERROR,
};

test("a forwarding rule's empty and filled lists are unwrapped", async () => {
  const registration = { namespace: "shop", service: "web" };
  const program = (value) => `${UNUSED} new gcp.Resource("${RULE}", "used", { ${FIELD}: ${JSON.stringify(value)} });`;
  const box = await sandbox({ providers, program: program([registration]), rules: [storesList, rejectsList] });
  box.setProgram(program(registration));
  await bump(box, "gcp", "8.3.1");
  expect((await plainPreview(box)).text).toContain(ERROR);

  const report = await expectStatus("upgraded", box, "--provider", "gcp", "--yes");

  expect(report.hops.map(({ version }) => version)).toEqual(["7.0.0", "8.3.1"]);
  expect(patchIds(report)).toEqual(["forwarding-rule-registrations"]);
  const state = await box.state();
  expect(resourceNamed(state, "unused").outputs[FIELD] ?? null).toBeNull();
  expect(resourceNamed(state, "used")).toMatchObject({
    inputs: { [FIELD]: registration },
    outputs: { [FIELD]: registration },
  });
  expect(box.writes()).toEqual([]);
});

test.each(["7.0.0", "8.3.1"])("a stack that an empty update relabelled as %s is still patched", async (recorded) => {
  const box = await sandbox({ providers, program: UNUSED, rules: [storesList] });
  await bump(box, "gcp", recorded);
  await box.up();
  const state = await box.state();
  expect([providerVersions(state, "gcp"), resourceNamed(state, "unused").outputs[FIELD]]).toEqual([[recorded], []]);
  box.setRules([rejectsList]);

  const report = await expectStatus("rehearsed", box, "--provider", "gcp", "--to", "8.3.1", "--dry-run");

  expect(report.hops).toMatchObject([{ from: recorded, version: "8.3.1" }]);
  expect(patchIds(report)).toEqual(["forwarding-rule-registrations"]);
});

test("a labelled template gets its label outputs as secrets, and is not replaced", async () => {
  const unfilled = (path) => ({ versions: ">=7", name: "worker", when: { path, is: "absent" } });
  const box = await sandbox({
    providers,
    program: `
      new gcp.Resource("${TEMPLATE}", "worker", { labels: { team: "web" } });
      new gcp.Resource("gcp:pubsub/topic:Topic", "events", { labels: { team: "web" } });`,
    rules: [
      { ...unfilled("effectiveLabels"), replace: "effectiveLabels" },
      { ...unfilled("pulumiLabels"), name: ["worker", "events"], update: "pulumiLabels" },
    ],
  });
  await bump(box, "gcp", "7.0.0");
  expect((await plainPreview(box)).changes).toContain("replace worker");

  const { pendingChanges } = await expectStatus("upgraded", box, "--provider", "gcp", "--yes");

  // The topic can be updated in place, so its one-off difference is allowed.
  expect(pendingChanges).toMatchObject([{ urn: expect.stringMatching(/::events$/), because: "allowance" }]);
  const stored = resourceNamed(JSON.parse(await box.rawState()), "worker");
  const revealed = resourceNamed(await box.state(), "worker");
  for (const output of ["pulumiLabels", "effectiveLabels"]) {
    expect(stored.outputs[output]).toHaveProperty("ciphertext");
    expect(revealed.outputs[output].plaintext).toBe('{"team":"web"}');
  }
  expect(box.writes()).toEqual([]);
});
