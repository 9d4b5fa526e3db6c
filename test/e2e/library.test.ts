import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { checkout } from "../support/environment.mjs";
import { ONE_HOP } from "../support/reports.mjs";
import { providerVersions, sandbox } from "../support/sandbox.mjs";

/** Runs a caller's script in a process of its own, and gives what it returns. */
async function call(box, body) {
  box.write(
    "bin/caller.cjs",
    `const { LocalWorkspace } = require("@pulumi/pulumi/automation");
     import("${pathToFileURL(join(checkout, "dist", "index.js"))}")
       .then(async ({ upgradeStack, rollbackStack }) => { ${body} })
       .then((result) => console.log(JSON.stringify(result)));`,
  );
  return JSON.parse((await box.run(process.execPath, "bin/caller.cjs")).stdout);
}

test("a caller's Stack is upgraded with its own variables, after approval, and with typed events", async () => {
  const box = await sandbox({ providers: ONE_HOP, passphrase: true });

  const { declined, report, events, undone } = await call(
    box,
    `const envVars = { PULUMI_CONFIG_PASSPHRASE: process.env.PULUMI_CONFIG_PASSPHRASE };
     delete process.env.PULUMI_CONFIG_PASSPHRASE;
     const stack = await LocalWorkspace.selectStack({ stackName: "dev", workDir: "." }, { envVars });
     const targets = [{ provider: "acme", to: "2" }];
     const declined = await upgradeStack(stack, { targets, approve: (rehearsal) => rehearsal.status !== "rehearsed" });
     const events = [];
     const report = await upgradeStack(stack, { targets, onEvent: (event) => events.push(event) });
     return { declined, report, events, undone: await rollbackStack(stack) };`,
  );

  expect([declined.status, declined.error.code, declined.run]).toEqual(["failed", "cancelled", undefined]);
  expect([report.status, undone.status]).toEqual(["upgraded", "rolled-back"]);
  const ended = events
    .filter(({ type, task }) => type === "task-ended" && task.name !== "install")
    .map(({ task }) => task.name);
  expect(ended).toEqual(["inspect", "hop", "preview", "commit", "commit", "confirm"]);
  expect(events).toContainEqual(expect.objectContaining({ type: "task-progress", done: 1, total: 1 }));
  expect(events.at(-1)).toEqual({ type: "finished", report });
  expect(providerVersions(await box.state(), "acme")).toEqual(["1.0.0"]);
});

test("an inline program's target is the SDK that it has loaded", async () => {
  const box = await sandbox({ providers: ONE_HOP, passphrase: true });
  await box.run("npm", "install", "@pulumi/acme@2.0.0");
  box.setProgram(`throw "only the inline program may run";`);

  const { other, report } = await call(
    box,
    `const acme = require("@pulumi/acme");
     const program = async () => { new acme.Widget("web", { size: 1 }); };
     const stack = await LocalWorkspace.selectStack({ projectName: "fixture", stackName: "dev", program }, { workDir: "." });
     const other = await upgradeStack(stack, { targets: [{ provider: "acme", to: "3.0.0" }] });
     return { other, report: await upgradeStack(stack) };`,
  );

  expect(other.error).toMatchObject({ code: "usage", message: expect.stringContaining("has loaded acme 2.0.0") });
  expect(report).toMatchObject({ status: "upgraded", targets: [{ provider: "acme", to: "2.0.0" }], files: [] });
  expect(providerVersions(await box.state(), "acme")).toEqual(["2.0.0"]);
  expect(box.writes()).toEqual([]);
});
