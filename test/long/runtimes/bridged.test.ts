// The real bridge and the real Terraform provider `random`. The SDK generators are stand-ins.
import { cpSync, mkdirSync, symlinkSync } from "node:fs";
import { basename, delimiter, join } from "node:path";
import { expect, test } from "vitest";
import { modes } from "../../support/files.mjs";
import { openProject } from "../../support/project.mjs";
import { emptySandbox, NEWEST_CLI, providerVersions, resourceNamed } from "../../support/sandbox.mjs";
import { writeLauncher } from "../../support/stand-ins/control.mjs";
import { nodeManager, pythonTool } from "../../support/toolchain/languages.mjs";
import { BRIDGE, bridge } from "../../support/toolchain/providers.mjs";
import { condaPackage } from "../../support/toolchain/sources.mjs";
import { upgrade } from "./rehearse.js";

const RANDOM = "registry.terraform.io/hashicorp/random";
const [OLD, NEW] = ["3.8.0", "3.9.0"];
const TARGET = [{ provider: "random", to: NEW }];

const pulumiYaml = (runtime: string, version: string) => `name: pets
runtime: ${runtime}
packages:
  random:
    source: terraform-provider
    version: ${BRIDGE}
    parameters: [${RANDOM}, ${version}] # the pin
`;

async function bridgedProject(language: string, runtime: string, files: Record<string, unknown>, tool?: string) {
  const box = await emptySandbox({ cli: NEWEST_CLI, realRegistry: language === "python" });
  const [binary, plugin] = [await bridge(), join(box.home, "plugins", `resource-terraform-provider-v${BRIDGE}`)];
  mkdirSync(plugin, { recursive: true });
  symlinkSync(binary, join(plugin, basename(binary)));
  writeLauncher(join(box.bin, "pulumi-language-python"), "sdk-generator.cjs");
  const cache = join(box.root, "bridge-cache");
  for (const version of [OLD, NEW])
    cpSync(join(await condaPackage("terraform-provider-random", version, "plugins"), "plugins"), cache, {
      recursive: true,
    });
  box.env.PULUMI_DYNAMIC_TF_PLUGIN_CACHE_DIR = cache;
  if (tool) box.env.PATH = [tool, box.env.PATH].join(delimiter);
  delete box.env.PYTHONDONTWRITEBYTECODE;

  const project = openProject(box, "mon dépôt");
  for (const [path, content] of Object.entries({ "Pulumi.yaml": pulumiYaml(runtime, OLD), ...files }))
    project.write(path, content);
  const source = [`terraform-provider@${BRIDGE}`, RANDOM, OLD];
  await project.pulumi("package", "gen-sdk", "--local", "--language", language, "--out", box.tmp, ...source);
  cpSync(join(box.tmp, language), join(project.dir, "sdks", "random"), { recursive: true });
  return { ...box, ...project };
}

const NODE = "{ name: nodejs, options: { typescript: false } }";
const NODE_FILES = {
  "package.json": { name: "pets", dependencies: { "@pulumi/random": "file:sdks/random" } },
  "index.js": 'new (require("@pulumi/random").Pet)("pet", { length: 2 });',
};

test("a Node project is upgraded and rolled back end to end, with its SDK generated anew", async () => {
  const box = await bridgedProject("nodejs", NODE, NODE_FILES);
  await box.run("npm", "install");
  await box.initStack("dev");
  await box.up();
  const { id } = resourceNamed(await box.state(), "pet");
  const files = () => box.digest({ ignore: ["backend", ".pulumi", ".upgrade-stack", "node_modules"] });
  const [before, modesBefore] = [files(), modes(box.dir, [".upgrade-stack"])];

  const { code, json, stdout, stderr } = await box.cli("--provider", "random", "--to", NEW, "--yes", "--json");

  expect([code, json?.status], stdout + stderr).toEqual([0, "upgraded"]);
  expect(box.read("Pulumi.yaml")).toBe(pulumiYaml(NODE, NEW));
  expect(box.readJson("package-lock.json").packages["sdks/random"].version).toBe(NEW);
  expect(box.exists(`sdks/random/resources/since-${OLD}.js`)).toBe(false);
  const state = await box.state();
  expect([providerVersions(state, "random"), resourceNamed(state, "pet").id]).toEqual([[NEW], id]);
  await box.pulumi("preview", "--expect-no-changes");

  expect(box.exists(`sdks/random/bin/since-${NEW}.js`)).toBe(true);

  const rollback = await box.cli("rollback", "--yes");
  expect(rollback.code, rollback.stderr).toBe(0);
  expect(rollback.stdout).toMatch(/restored .*sdks\/random\/[,.]/);
  expect([files(), modes(box.dir, [".upgrade-stack"])]).toEqual([before, modesBefore]);
});

test("an SDK is generated and compiled once, for the copy, the project and any later run", async () => {
  const box = await bridgedProject("nodejs", NODE, NODE_FILES);
  await box.run("npm", "install");
  await box.initStack("dev");
  await box.up();
  box.env.BUILD_LOG = join(box.root, "builds.log");
  const packageCommands = async (mode: string, status: string) => {
    const { json, stderr } = await box.cli("--provider", "random", "--to", NEW, mode, "--json", "--log-level", "debug");
    expect(json?.status, stderr).toBe(status);
    return stderr.split('"command":"pulumi package"').length - 1;
  };

  expect(await packageCommands("--dry-run", "rehearsed")).toBeGreaterThan(0);
  expect(await packageCommands("--yes", "upgraded")).toBe(0);

  expect(box.read(box.env.BUILD_LOG)).toBe("built\n");
  expect(box.readJson("package-lock.json").packages["sdks/random"].version).toBe(NEW);
  expect([OLD, NEW].map((version) => box.exists(`sdks/random/bin/since-${version}.js`))).toEqual([false, true]);
  await box.pulumi("preview", "--expect-no-changes");
});

test("a project with no lockfile has its new SDK compiled too", async () => {
  const box = await bridgedProject("nodejs", NODE, { ...NODE_FILES, ".npmrc": "package-lock=false\n" });
  await box.run("npm", "install");
  box.useEnv();

  await upgrade(box.dir, TARGET, [box.dir]);

  expect([box.exists(`sdks/random/bin/since-${NEW}.js`), box.exists("package-lock.json")]).toEqual([true, false]);
});

test.each(["pnpm", "yarn"])("%s, which copies a local SDK, installs the new one", async (manager) => {
  const box = await bridgedProject("nodejs", NODE, NODE_FILES, await nodeManager(manager));
  await box.run(manager, "install");
  box.useEnv();

  const { rollBack } = await upgrade(box.dir, TARGET, [box.dir]);

  expect(box.installedVersion("@pulumi/random")).toBe(NEW);
  expect(box.readJson("package.json")).toEqual(NODE_FILES["package.json"]);
  await rollBack();
  expect(box.installedVersion("@pulumi/random")).toBe(OLD);
});

const PYPROJECT = `[project]
name = "pets"
version = "1.0.0"
dependencies = ["pulumi-random"]

[tool.uv.sources]
pulumi-random = { path = "sdks/random" }
`;

test.each([
  { toolchain: "pip", files: { "requirements.txt": "sdks/random\n" } },
  { toolchain: "uv", files: { "pyproject.toml": PYPROJECT } },
])("a Python project on $toolchain gets the new SDK, and the old one back", async ({ toolchain, files }) => {
  const runtime = `{ name: python, options: { toolchain: ${toolchain}, virtualenv: .venv } }`;
  const box = await bridgedProject("python", runtime, files, await pythonTool("uv"));
  await box.run("uv", "venv");
  await box.run("uv", ...(toolchain === "uv" ? ["sync"] : ["pip", "install", "pip", "./sdks/random"]));
  box.useEnv();
  const imported = async () =>
    (await box.run(".venv/bin/python", "-Bc", "import pulumi_random as r; print(r.VERSION)")).stdout.trim();

  const { rollBack } = await upgrade(box.dir, TARGET, [box.dir]);

  expect([await imported(), box.read("Pulumi.yaml")]).toEqual([NEW, pulumiYaml(runtime, NEW)]);
  await rollBack();
  expect(await imported()).toBe(OLD);
});
