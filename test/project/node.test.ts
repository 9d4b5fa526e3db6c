import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { readYarnLockfile, withYarnRequest } from "../../src/project/runtimes/node/lockfile.js";
import { restyle } from "../../src/project/runtimes/node/manifest.js";
import { folderWith, openProgram } from "../support/program.js";
import { SAVED } from "./saved.js";

const PROJECT = "name: web\nruntime: nodejs\n";
const TARGET = [{ provider: "gcp", to: "8.3.1" }];
const declaring = (range: string) => ({ dependencies: { "@pulumi/gcp": range } });

test.each([
  ["6.67.1", "8.3.1"],
  ["^6.67.1", "^8.3.1"],
  ["~6.67", "~8.3"],
  ["v6.0.0", "v8.3.1"],
  ["6.x", "8.x"],
  ["6.67.*", "8.3.*"],
  ["^6.0.0-alpha.1", "^8.3.1"],
  [">=6.0.0 <7.0.0", ">=8.3.1 <9.0.0"],
  [">6.0.0 <6.5", ">=8.3.1 <8.4"],
  ["^5 || ^6", "^8.3.1"],
  ["*", "*"],
  ["latest", "latest"],
])("the range %s becomes %s", (range, expected) => {
  expect(restyle(range, "8.3.1")).toBe(expected);
});

test.each(SAVED)("package.json with %s changes only in the version", async (_, save) => {
  const manifest = (range: string) =>
    save(
      `{\n  "description": "é 🙂 ^6.67.1",\n  "dependencies" : {\n    "@pulumi/gcp":"${range}",\n    "zod": "^6.67.1"\n  }\n}\n`,
    );
  const folder = folderWith({ "Pulumi.yaml": PROJECT, "package.json": manifest("^6.67.1") });

  const notices = await (await openProgram(folder)).setVersions(TARGET);

  expect(readFileSync(join(folder, "package.json"), "utf8")).toBe(manifest("8.3.1"));
  expect(notices).toEqual([{ kind: "project", message: expect.stringContaining("no lockfile") }]);
});

describe.each(SAVED.slice(0, 4))("a lockfile with %s", (_, save) => {
  test.each([
    ["package-lock.json", '{\n"packages": { "node_modules/@pulumi/gcp": { "version": "6.67.1" } } }\n'],
    ["npm-shrinkwrap.json", '{\n"dependencies": { "@pulumi/gcp": { "version": "6.67.1" } } }\n'],
    [
      "pnpm-lock.yaml",
      "importers:\n  .:\n    dependencies:\n      '@pulumi/gcp':\n        version: 6.67.1(typescript@5.0.0)\n",
    ],
    [
      "yarn.lock",
      '"@pulumi/gcp@^5.0.0":\n  version "5.1.0"\n\n"@pulumi/gcp@6.x", "@pulumi/gcp@^6.0.0":\n  version "6.67.1"\n',
    ],
    ["yarn.lock", '# Berry\n__metadata:\n  version: 8\n\n"@pulumi/gcp@npm:^6.0.0":\n  version: 6.67.1\n'],
    ["bun.lock", '{\n"packages": { "@pulumi/gcp": ["@pulumi/gcp@6.67.1", "", {}], }, }\n'],
  ])("%s gives the version", async (name, text) => {
    const folder = folderWith({ "Pulumi.yaml": PROJECT, "package.json": declaring("^6.0.0"), [name]: save(text) });

    expect(await (await openProgram(folder)).dependencies()).toMatchObject([
      { provider: "gcp", version: "6.67.1", settled: true },
    ]);
  });
});

test("a manifest that is ahead of its lockfile gives the version, unsettled", async () => {
  const folder = folderWith({
    "Pulumi.yaml": PROJECT,
    "package.json": declaring("^8.3.1"),
    "package-lock.json": { packages: { "node_modules/@pulumi/gcp": { version: "6.67.1" } } },
    "node_modules/@pulumi/gcp/package.json": { version: "v6.67.1", pulumi: { resource: true } },
  });

  expect(await (await openProgram(folder)).dependencies()).toMatchObject([
    { version: "8.3.1", settled: false, installed: "6.67.1" },
  ]);
});

test("only a member belongs to the workspace above it, and it inherits the root's declarations", async () => {
  const root = folderWith({
    "package.json": { workspaces: ["stacks/*", "!stacks/alone"], ...declaring("6.67.1") },
    ...{
      "stacks/web/Pulumi.yaml": `${PROJECT}main: src/index.ts\n`,
      "stacks/web/package.json": {},
      "stacks/web/src/index.ts": "",
    },
    ...{ "stacks/alone/Pulumi.yaml": PROJECT, "stacks/alone/package.json": {} },
  });
  const [member, alone] = [await openProgram(join(root, "stacks/web")), await openProgram(join(root, "stacks/alone"))];

  expect(member.checkout).toMatchObject({ workspaceRoot: root, manifestFolder: join(root, "stacks/web") });
  expect(await member.dependencies()).toMatchObject([{ version: "6.67.1", file: join(root, "package.json") }]);
  expect([alone.checkout.workspaceRoot, await alone.dependencies()]).toEqual([join(root, "stacks/alone"), []]);
});

test("projects that share one package.json are named when it changes", async () => {
  const root = folderWith({
    "package.json": declaring("6.67.1"),
    "web/Pulumi.yaml": PROJECT,
    "net/Pulumi.yaml": PROJECT,
    "broken/Pulumi.yaml": "{",
  });
  const copy = await (await openProgram(join(root, "web"))).copyTo(folderWith());

  const [, ...moves] = await copy.setVersions(TARGET);

  expect(moves).toEqual([{ kind: "project", message: expect.stringMatching(/^\.\.\/net .* 6\.67\.1 to 8\.3\.1/) }]);
});

test("broken JSON is located, and a git address is left to the user", async () => {
  const broken = folderWith({ "Pulumi.yaml": PROJECT, "package.json": '{\n  "a": 1,\n}' });
  const fromGit = await openProgram(
    folderWith({ "Pulumi.yaml": PROJECT, "package.json": declaring("github:me/fork") }),
  );

  await expect(openProgram(broken)).rejects.toMatchObject({
    code: "bad-input",
    message: expect.stringContaining("package.json:3:1"),
  });
  await expect(fromGit.setVersions(TARGET)).rejects.toMatchObject({
    code: "usage",
    hint: expect.stringContaining("8.3.1 yourself"),
  });
});

test("a Yarn request moves from the entry that answered it to the exact one", () => {
  const seeded = withYarnRequest('"a@*":\n  version "1.0.0"\n\na@3.0.0:\n  version "3.0.0"\n', "a@3.0.0", "a@*");

  expect(readYarnLockfile(seeded)({ member: ".", name: "a", range: "*" })).toBe("3.0.0");
  expect(seeded).not.toContain("1.0.0");
});
