import { expect, test } from "vitest";
import { cloudSandbox } from "../../support/backends.mjs";
import { ROLLBACK, UPGRADE } from "../../support/faults.mjs";
import { resourceNamed } from "../../support/sandbox.mjs";
import { commandsIn, installShims, paste, until } from "../../support/shims.mjs";

test("on Pulumi Cloud, an update that a killed run's import overwrote is found by the rollback", async () => {
  const cloud = await cloudSandbox({ providers: { acme: ["1.0.0", "2.0.0"] } });
  const box = { ...cloud, ...(await cloud.addProject("project")) };
  const shims = installShims(box);
  const upgrade = box.start(...UPGRADE);
  await shims.hold("stack import");
  box.setProgram('new acme.Widget("web", { size: 1 }); new acme.Widget("db", { size: 2 });');
  await box.up();
  shims.release();
  await shims.hold("stack export");
  await until(() => box.api.operations.at(-1).kind === "import");
  upgrade.kill("SIGKILL");
  await upgrade.result;
  shims.release();

  const { code, json } = await box.cli(...ROLLBACK);

  expect([code, json.error, json.restored.overwritten]).toEqual([
    1,
    {
      code: "concurrent-write",
      message: expect.stringContaining("(version 2) to someone/fixture/dev"),
      hint: expect.any(String),
    },
    ["someone/fixture/dev"],
  ]);
  await paste(box, commandsIn(json.error.hint, "pulumi stack import").join("\n"));
  expect(resourceNamed(await box.state(), "db").inputs).toEqual({ size: 2 });
  expect(box.api.unknown).toEqual([]);
});
