import { join } from "node:path";
import { expect, test } from "vitest";
import { emptySandbox, providerVersions, sandbox } from "../../support/sandbox.mjs";
import { writeLauncher } from "../../support/stand-ins/control.mjs";

test("in a language with no adapter, the user bumps the manifest and the preview tells the version", async () => {
  const environment = await emptySandbox({ providers: { acme: ["1.0.0", "2.0.0", "3.0.0"] } });
  // The Node stand-in under another name: the tool cannot know that package.json means anything.
  writeLauncher(join(environment.bin, "pulumi-language-dotnet"), "node-host.cjs");
  const box = await environment.addProject("project", {
    settings: { runtime: { name: "dotnet", options: { typescript: false } } },
  });
  const state = await box.rawState();

  const early = await box.cli("--provider", "acme", "--to", "3.0.0", "--yes", "--json");
  expect([early.code, early.json?.status], early.stdout + early.stderr).toEqual([7, "blocked"]);
  expect(await box.rawState()).toBe(state);

  box.write("package.json", box.read("package.json").replace("^1.0.0", "3.0.0"));
  const { code, json, stdout, stderr } = await box.cli("--yes", "--json");

  expect([code, json?.status], stdout + stderr).toEqual([0, "upgraded"]);
  expect([json.targets, json.files]).toEqual([[{ provider: "acme", to: "3.0.0" }], []]);
  expect(providerVersions(await box.state(), "acme")).toEqual(["3.0.0"]);
  expect(box.installedVersion("@pulumi/acme")).toBe("3.0.0");
});

test("a declaration that cannot be edited is refused, and upgraded once the user has moved it", async () => {
  const box = await sandbox({ dependencies: { "@pulumi/acme": "npm:@pulumi/acme@1.0.0" } });

  const early = await box.cli("--provider", "acme", "--to", "3.0.0", "--yes", "--json");
  expect([early.code, early.stdout]).toEqual([2, expect.stringContaining("Move it to 3.0.0 yourself")]);

  box.write("package.json", box.read("package.json").replace("acme@1.0.0", "acme@3.0.0"));
  await box.run("npm", "install");
  const { code, json, stdout, stderr } = await box.cli("--yes", "--json");

  expect([code, json?.status, json?.files], stdout + stderr).toEqual([0, "upgraded", []]);
  expect(providerVersions(await box.state(), "acme")).toEqual(["3.0.0"]);
});
