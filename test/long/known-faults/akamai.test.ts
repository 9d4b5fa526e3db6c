import { expect, test } from "vitest";
import { expectStatus, plainPreview } from "../../support/known-faults.mjs";
import { sandbox } from "../../support/sandbox.mjs";

const program = (notes) => `
  const site = new akamai.Resource("akamai:index/property:Property", "site", {
    versionNotes: "${notes}",
    latestVersion: undefined,
  });
  new akamai.Resource("akamai:index/propertyActivation:PropertyActivation", "live", { version: site.latestVersion });`;

test("a stack with an activation is told to use an update plan, which stops the unpreviewed activation", async () => {
  const box = await sandbox({
    providers: { akamai: ["7.6.1", "8.0.0"] },
    program: program("first"),
    rules: [
      { name: "site", method: "Create", set: { latestVersion: 33 } },
      { name: "site", method: "Update", versions: ">=8", preview: false, set: { latestVersion: 34 } },
    ],
  });
  const updated = () => box.writes().map(({ name }) => name);

  const { advisories } = await expectStatus("upgraded", box, "--provider", "akamai", "--to", "8.0.0", "--yes");

  expect(advisories).toContainEqual(
    expect.objectContaining({ id: "unpreviewed-activation", reason: expect.stringMatching(/--save-plan.*--plan/) }),
  );

  const upgraded = await box.rawState();
  box.setProgram(program("second"));
  expect((await plainPreview(box)).changes).toEqual(["update site"]);
  await box.up();
  expect(updated()).toEqual(["site", "live"]);

  await box.importState(upgraded);
  box.clearCalls();
  const env = { PULUMI_EXPERIMENTAL: "true" };
  await box.pulumi("preview", "--save-plan", "plan.json", { env });
  await expect(box.pulumi("up", "--yes", "--plan", "plan.json", { env })).rejects.toThrow("violates plan");
  expect(updated()).toEqual(["site"]);
});
