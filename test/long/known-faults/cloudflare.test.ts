import { expect, test } from "vitest";
import { bump, expectStatus, plainPreview } from "../../support/known-faults.mjs";
import { resourceNamed, sandbox } from "../../support/sandbox.mjs";

const OVERRIDE = "cloudflare:index/zoneSettingsOverride:ZoneSettingsOverride";
const SETTING = "cloudflare:index/zoneSetting:ZoneSetting";
const RECORD = "cloudflare:index/record:Record";

test("3 to 4 keeps a zone's initial settings, in a list, and does not replace its records", async () => {
  const initialSettings = { ssl: "full", minify: { css: "off" } };
  const meta = (version) => `{"timeouts":{"create":30},"schema_version":"${version}"}`;
  const oldRecord = { versions: ">=4", type: RECORD, when: { path: "__meta", equals: meta(1) } };
  const box = await sandbox({
    providers: { cloudflare: ["3.6.0", "4.0.0"] },
    // The last lines stand in for the Python SDK, which checks the types of outputs.
    program: `
      const www = new cloudflare.Resource("${RECORD}", "www", { zoneId: "z1", value: "192.0.2.10" });
      const properties = { zoneId: "z1", settings: { ssl: "strict" }, initialSettings: undefined };
      const zone = new cloudflare.Resource("${OVERRIDE}", "zone", properties, { dependsOn: www });
      zone.initialSettings.apply((value) => {
        if (cloudflare.version === "4.0.0" && !Array.isArray(value)) throw new Error("Unexpected type");
      });`,
    rules: [
      { method: "Create", type: OVERRIDE, set: { initialSettings } },
      { method: "Create", type: RECORD, set: { __meta: meta(1), data: {} } },
      { ...oldRecord, replace: "zoneId" },
      { ...oldRecord, method: "Read", fail: "Could not route to /zones/dns_records" },
    ],
  });
  await bump(box, "cloudflare", "4.0.0");
  expect(await plainPreview(box)).toMatchObject({
    changes: expect.arrayContaining(["replace www"]),
    text: expect.stringContaining("Unexpected type"),
  });

  const { pendingChanges } = await expectStatus("upgraded", box, "--provider", "cloudflare", "--yes");

  const state = await box.state();
  expect(resourceNamed(state, "zone").outputs.initialSettings).toEqual([initialSettings]);
  expect(resourceNamed(state, "www")).toMatchObject({ id: "dev-www-1", outputs: { __meta: meta(2), zoneId: "z1" } });
  expect([pendingChanges, box.writes()]).toEqual([[], []]);
});

test("5 to 6 stops at the removed ZoneSettingsOverride, which --forget then drops without a delete", async () => {
  const record = `new cloudflare.Resource("${RECORD}", "www", { zoneId: "z1" });`;
  const ssl = { zoneId: "z1", settingId: "ssl", value: "strict" };
  const box = await sandbox({
    providers: { cloudflare: ["5.49.1", "6.16.0"] },
    program: `${record} new cloudflare.Resource("${OVERRIDE}", "zone", { zoneId: "z1", settings: { ssl: "strict" } });`,
    rules: [{ versions: ">=6", type: OVERRIDE, fail: "unrecognized resource type" }],
    schemas: [
      { versions: "5.x", schema: { resources: { [RECORD]: {}, [OVERRIDE]: {} } } },
      { versions: "6.x", schema: { resources: { [RECORD]: {}, [SETTING]: {} } } },
    ],
  });
  const { urn } = resourceNamed(await box.state(), "zone");
  const before = box.digest();

  const stopped = await expectStatus("blocked", box, "--provider", "cloudflare", "--to", "6.16.0", "--yes");

  expect(stopped.anomalies).toContainEqual(
    expect.objectContaining({ kind: "removed-type", urn, hint: expect.stringContaining("--forget") }),
  );
  expect(stopped.advisories.map(({ id }) => id)).toContain("zone-settings-override-removed");
  expect(box.digest()).toEqual(before);

  box.cloud.add("z1/ssl", ssl);
  box.setProgram(
    `${record} new cloudflare.Resource("${SETTING}", "ssl", ${JSON.stringify(ssl)}, { import: "z1/ssl" });`,
  );
  await bump(box, "cloudflare", "6.16.0");
  expect((await plainPreview(box)).changes).toContain("delete zone");

  const { notices } = await expectStatus("upgraded", box, "--provider", "cloudflare", "--forget", urn, "--yes");
  await box.up();

  expect(notices).toContainEqual(expect.objectContaining({ kind: "discarded", urn }));
  const state = await box.state();
  expect(state.deployment.resources.map(({ type }) => type)).not.toContain(OVERRIDE);
  expect(resourceNamed(state, "ssl").id).toBe("z1/ssl");
  expect([box.calls({ method: "Delete" }), box.writes()]).toEqual([[], []]);
});
