import { expect, test } from "vitest";
import { NEWEST_CLI, sandbox } from "../support/sandbox.mjs";

test("the language host stand-in runs the program in a refresh on the newest CLI", async () => {
  const box = await sandbox({ cli: NEWEST_CLI });
  await box.run("npm", "install", "@pulumi/acme@2.0.0");

  await box.pulumi("refresh", "--yes", "--skip-preview", "--run-program");

  expect(box.calls({ method: "Read" })).toMatchObject([{ name: "web", version: "2.0.0" }]);
});
