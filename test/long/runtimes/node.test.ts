import { renameSync, rmSync, symlinkSync } from "node:fs";
import { delimiter, join } from "node:path";
import { describe, expect, test } from "vitest";
import { openProgram } from "../../support/program.js";
import { openProject } from "../../support/project.mjs";
import { emptySandbox, providerVersions } from "../../support/sandbox.mjs";
import { sdkPackage } from "../../support/stand-ins/fixture-packages.mjs";
import { nodeManager } from "../../support/toolchain/languages.mjs";
import { rehearse, upgrade } from "./rehearse.js";

const SDK = "@pulumi/acme";
const TARGET = [{ provider: "acme", to: "3.0.0" }];
const pulumiYaml = (name: string) => `name: ${name}\nruntime: { name: nodejs, options: { typescript: false } }\n`;
const manifest = (range: string, rest = {}) => ({
  name: "infra",
  version: "1.0.0",
  dependencies: { [SDK]: range },
  ...rest,
});

/** An installed repository. Newer releases in both majors appear afterwards, for a careless install to float to. */
async function repository(manager: string, files: Record<string, unknown>) {
  const box = await emptySandbox({ providers: { acme: ["1.0.0", "2.0.0", "3.0.0"] } });
  if (manager !== "npm") box.env.PATH = [await nodeManager(manager), box.env.PATH].join(delimiter);
  box.env.BUN_INSTALL_CACHE_DIR = join(box.root, "cache", "bun");
  const project = openProject(box, "mon dépôt");
  const settings = manager === "berry" ? { ".yarnrc.yml": "nodeLinker: node-modules\nenableTelemetry: false\n" } : {};
  for (const [path, content] of Object.entries({ ...settings, ...files })) project.write(path, content);
  await project.run("git", "init", "--quiet");
  await project.run(manager === "berry" ? "yarn" : manager, "install");

  for (const version of ["1.0.1", "3.0.1"]) box.registry.publish(sdkPackage("acme", version));
  for (const cache of ["cache/pnpm/metadata-v1.3", "cache/bun"])
    rmSync(join(box.root, cache), { recursive: true, force: true });
  box.env.CI = "true";
  box.useEnv();
  return { ...box, ...project };
}

function monorepo(manager: string, range = "^1.0.0") {
  const link = ["npm", "yarn"].includes(manager) ? "*" : "workspace:*";
  return {
    "package.json": { name: "root", private: true, ...(manager === "pnpm" ? {} : { workspaces: ["packages/*"] }) },
    ...(manager === "pnpm" ? { "pnpm-workspace.yaml": "packages:\n  - packages/*\n" } : {}),
    "shared/size.json": "7",
    "packages/kit/package.json": { name: "kit", version: "1.0.0" },
    "packages/kit/index.js": 'exports.size = require("../../shared/size.json");',
    "packages/other/Pulumi.yaml": pulumiYaml("other"),
    "packages/other/package.json": manifest(range, { name: "other" }),
    "packages/infra/Pulumi.yaml": `${pulumiYaml("infra")}main: src/\n`,
    "packages/infra/package.json": manifest(range, { devDependencies: { kit: link } }),
    "packages/infra/src/index.js": `new (require("${SDK}").Widget)("web", { size: require("kit").size });`,
  };
}

const FROZEN = {
  npm: ["npm", "ci"],
  pnpm: ["pnpm", "install", "--frozen-lockfile"],
  yarn: ["yarn", "install", "--frozen-lockfile"],
  berry: ["yarn", "install", "--immutable"],
  bun: ["bun", "install", "--frozen-lockfile"],
};

describe.each(Object.entries(FROZEN))("%s", (manager, frozenInstall) => {
  test("pins the target in the lockfile, keeps the manifest's style, and rolls back", async () => {
    const text = `{\r\n\t"name": "infra",\r\n\t"dependencies": {\r\n\t\t"${SDK}": "~1.0.0"\r\n\t}\r\n}\r\n`;
    const box = await repository(manager, { "Pulumi.yaml": pulumiYaml("infra"), "package.json": text });
    const before = box.read("package.json");

    const { copy, notices, rollBack } = await upgrade(box.dir, TARGET, [box.dir]);

    expect(notices).toEqual([]);
    const hardLinks = await box.run("find", copy.project.folder, "-type", "f", "-links", "+1");
    expect(hardLinks.stdout, "no file is shared with the manager's store").toBe("");
    expect(box.read("package.json")).toBe(before.replace("~1.0.0", "~3.0.0"));
    rmSync(join(box.dir, "node_modules"), { recursive: true });
    await box.run(...frozenInstall);
    expect(box.installedVersion(SDK)).toBe("3.0.0");

    await rollBack();
    expect(box.installedVersion(SDK)).toBe("1.0.0");
  });

  test("moves one member of a workspace, and names another only if that moves too", async () => {
    const box = await repository(manager, monorepo(manager));

    const { copy, notices, rollBack } = await upgrade(join(box.dir, "packages/infra"), TARGET, [box.dir]);

    const kit = await box.run("node", "-p", 'require.resolve("kit")', { cwd: copy.project.folder });
    expect(kit.stdout.trim()).toBe(join(copy.checkout.workspaceRoot, "packages/kit/index.js"));
    await box.run(...frozenInstall);
    const [other] = await (await openProgram(join(box.dir, "packages/other"))).dependencies();
    expect(other?.installed).toMatch(/^1\./);
    expect(notices).toEqual(other?.installed === "1.0.0" ? [] : [expect.stringContaining("../other")]);
    expect(await (await rollBack()).isInstalled([{ provider: "acme", to: "1.0.0" }])).toBe(true);
  });
});

test.each(["npm", "pnpm", "yarn"])("a stack in a monorepo is upgraded end to end with %s", async (manager) => {
  const box = await repository(manager, monorepo(manager));
  const infra = openProject(box, "mon dépôt/packages/infra");
  await infra.initStack("dev");
  await infra.up();
  box.clearCalls();

  const { code, json, stdout, stderr } = await infra.cli("--provider", "acme", "--to", "3.0.0", "--yes", "--json");

  expect([code, json?.status], stdout + stderr).toEqual([0, "upgraded"]);
  expect(infra.readJson("package.json").dependencies[SDK]).toBe("^3.0.0");
  expect(providerVersions(await infra.state(), "acme")).toEqual(["3.0.0"]);
  expect(box.writes()).toEqual([]);
  await infra.pulumi("preview", "--expect-no-changes");
});

test("a pnpm catalog is edited, and the projects that share it are named", async () => {
  const workspace = `packages:\n  - packages/*\ncatalog:\n  "${SDK}": ^1.0.0 # shared\n`;
  const box = await repository("pnpm", { ...monorepo("pnpm", "catalog:"), "pnpm-workspace.yaml": workspace });

  const { notices } = await upgrade(join(box.dir, "packages/infra"), TARGET, [box.dir]);

  expect(box.read("pnpm-workspace.yaml")).toBe(workspace.replace("1.0.0", "3.0.0"));
  expect(notices).toEqual([expect.stringMatching(/^\.\.\/other .* 1\.0\.0 to 3\.0\.0/)]);
});

describe("npm alone", () => {
  const project = (range = "^1.0.0", rest = {}) => ({
    "Pulumi.yaml": pulumiYaml("infra"),
    "package.json": manifest(range, rest),
  });

  test("takes one process for a caret range", async () => {
    const box = await repository("npm", project());
    const commands: string[] = [];
    const program = await openProgram(box.dir, (event) => event.type === "command" && commands.push(event.command));

    await program.setVersions(TARGET);

    expect(await program.isInstalled(TARGET)).toBe(true);
    expect(commands).toEqual(["npm install"]);
    expect(box.readJson("package-lock.json").packages[""].dependencies).toEqual({ [SDK]: "^3.0.0" });
  });

  test("rewrites a shrinkwrap, for any style of range, and runs the project's install script", async () => {
    const box = await repository("npm", project("1.x", { scripts: { postinstall: "touch node_modules/built" } }));
    renameSync(join(box.dir, "package-lock.json"), join(box.dir, "npm-shrinkwrap.json"));
    rmSync(join(box.dir, "node_modules/built"));

    await upgrade(box.dir, TARGET, [box.dir]);

    const { packages } = box.readJson("npm-shrinkwrap.json");
    expect([packages[""].dependencies[SDK], packages[`node_modules/${SDK}`].version]).toEqual(["3.x", "3.0.0"]);
    expect([box.exists("package-lock.json"), box.exists("node_modules/built")]).toEqual([false, true]);
  });

  test("pins exactly with no lockfile, and rolls back to the release that was installed", async () => {
    const box = await repository("npm", project());
    rmSync(join(box.dir, "package-lock.json"));

    const { notices, rollBack } = await upgrade(box.dir, TARGET, [box.dir]);

    expect(notices).toEqual([expect.stringContaining("no lockfile")]);
    expect([box.readJson("package.json").dependencies[SDK], box.exists("package-lock.json")]).toEqual(["3.0.0", false]);
    await rollBack();
    expect(box.installedVersion(SDK)).toBe("1.0.0");
  });

  test("changes no file of a project that a bot has bumped", async () => {
    const box = await repository("npm", project());
    await box.run("npm", "install", "--package-lock-only", `${SDK}@3.0.0`);
    const before = box.digest({ ignore: ["node_modules"] });

    const { rollBack } = await upgrade(box.dir, TARGET, [box.dir]);

    expect(box.digest({ ignore: ["node_modules"] })).toEqual(before);
    await rollBack();
    expect(box.installedVersion(SDK)).toBe("1.0.0");
  });

  test.each(["node_modules", "node_modules/@pulumi"])("does not install through a linked %s", async (path) => {
    const box = await repository("npm", project());
    const elsewhere = join(box.root, "elsewhere");
    renameSync(join(box.dir, path), elsewhere);
    symlinkSync(elsewhere, join(box.dir, path));

    await rehearse(box.dir, TARGET, [box.dir, elsewhere]);

    expect(box.installedVersion(SDK)).toBe("1.0.0");
  });

  test("tries again when the registry is briefly unavailable, and lists its releases", async () => {
    const box = await repository("npm", project());
    box.registry.failWith = 503;
    const program = await openProgram(box.dir, (event) => {
      if (event.type === "retry") box.registry.failWith = undefined;
    });

    await program.setVersions(TARGET);

    expect([box.registry.failWith, box.installedVersion(SDK)]).toEqual([undefined, "3.0.0"]);
    expect(await program.published("acme")).toEqual(["1.0.0", "1.0.1", "2.0.0", "3.0.0", "3.0.1"]);
  });
});
