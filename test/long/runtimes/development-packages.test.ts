import { delimiter } from "node:path";
import { expect, test } from "vitest";
import { openProgram } from "../../support/program.js";
import { openProject } from "../../support/project.mjs";
import { emptySandbox } from "../../support/sandbox.mjs";
import { nodeManager } from "../../support/toolchain/languages.mjs";

test.each([
  ["npm", [], true],
  ["npm", ["--omit=dev"], false],
  ["pnpm", [], true],
  ["yarn", [], true],
])("after %s install %j, a production setting neither removes nor adds them", async (manager, flags, isInstalled) => {
  const box = await emptySandbox({ providers: { acme: ["1.0.0", "2.0.0"] } });
  box.registry.publish({ manifest: { name: "linter", version: "1.0.0" }, files: {} });
  if (manager !== "npm") box.env.PATH = [await nodeManager(manager), box.env.PATH].join(delimiter);
  const project = openProject(box, "project");
  project.write("Pulumi.yaml", "name: infra\nruntime: nodejs\n");
  project.write("package.json", { dependencies: { "@pulumi/acme": "^1.0.0" }, devDependencies: { linter: "1.0.0" } });
  await project.run(manager, "install", ...flags);
  project.write(".npmrc", manager === "npm" ? "omit=dev\n" : "production=true\n");
  box.env.NODE_ENV = "production";
  box.useEnv();

  await (await openProgram(project.dir)).setVersions([{ provider: "acme", to: "2.0.0" }]);

  expect([project.installedVersion("@pulumi/acme"), project.exists("node_modules/linter")]).toEqual([
    "2.0.0",
    isInstalled,
  ]);
});
