import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { inOwnStyle, withVersions } from "../../src/project/runtimes/python/manifest.js";
import { parsePyproject } from "../../src/project/runtimes/python/pyproject.js";
import { allows, fromPython, toPython } from "../../src/project/runtimes/python/versions.js";
import { folderWith, openProgram } from "../support/program.js";
import { SAVED } from "./saved.js";

/** The virtualenv does not exist, so no interpreter is run. */
const PROJECT = "name: web\nruntime: { name: python, options: { virtualenv: venv } }\n";
const TARGET = [{ provider: "gcp", to: "8.3.1" }];

function restyled(text: string): string {
  const { requirements } = parsePyproject(text, "pyproject.toml");
  return withVersions(text, requirements, new Map([["pulumi-gcp", "8.3.1"]]), inOwnStyle);
}

async function moved(files: Record<string, string | Buffer>) {
  const folder = folderWith({ "Pulumi.yaml": PROJECT, ...files });
  const notices = await (await openProgram(folder)).setVersions(TARGET);
  return { notices, read: (name: string) => readFileSync(join(folder, name), "utf8") };
}

test.each(SAVED)("requirements.txt with %s changes only in the version", async (_, save) => {
  const text = (specifier: string) =>
    save(
      `Pulumi_GCP[extra] ${specifier} ; python_version >= "3.8"  # é, was 6.0\n# pulumi-gcp==5.0.0\npulumi-gcp-extras==6.0.0\n  pulumi>=3\n`,
    );

  const { read, notices } = await moved({ "requirements.txt": text(">=6.0.0, <7.0.0") });

  expect(read("requirements.txt")).toBe(text("==8.3.1"));
  expect(notices).toEqual([{ kind: "project", message: expect.stringContaining("no lockfile") }]);
});

test.each([
  ["pulumi-gcp", "pulumi-gcp==8.3.1"],
  ["pulumi-gcp  # any", "pulumi-gcp==8.3.1  # any"],
  ["pulumi.gcp[a,b];os_name=='posix'", "pulumi.gcp[a,b]==8.3.1;os_name=='posix'"],
  ["pulumi-gcp == 6.67.1", "pulumi-gcp == 8.3.1"],
  ["pulumi-gcp \\\n  ~=6.67", "pulumi-gcp \\\n  ==8.3.1"],
])("the requirement %j becomes %j", async (before, after) => {
  expect((await moved({ "requirements.txt": before })).read("requirements.txt")).toBe(after);
});

test("included files and constraints are followed, and a cycle ends", async () => {
  const { read } = await moved({
    "requirements.txt": "-r 'mes fichiers/base.txt'\n",
    "mes fichiers/base.txt": "--constraint=limits.txt\n-r ../requirements.txt\npulumi-gcp\n",
    "mes fichiers/limits.txt": "pulumi-gcp<7\n",
  });

  expect(read("mes fichiers/base.txt")).toContain("pulumi-gcp==8.3.1\n");
  expect(read("mes fichiers/limits.txt")).toBe("pulumi-gcp==8.3.1\n");
});

test("a compiled file's source is pointed out", async () => {
  const { notices } = await moved({ "requirements.txt": "pulumi-gcp==6.67.1\n", "requirements.in": "pulumi-gcp<7\n" });

  expect(notices).toEqual([{ kind: "project", message: expect.stringContaining("requirements.in is unchanged") }]);
});

test.each([
  ["pulumi-gcp==6.67.1 \\\n    --hash=sha256:00\n", "is pinned by hash"],
  ["pulumi-gcp @ https://example.com/gcp.whl\n", "from a path or an address"],
  [Buffer.from("\uFEFFpulumi-gcp==6.67.1\r\n", "utf16le"), "not UTF-8"],
])("a file that cannot be edited is refused (%#)", async (text, message) => {
  await expect(moved({ "requirements.txt": text })).rejects.toThrow(message);
});

test("a hashed file that is on the target needs no edit", async () => {
  const text = "pulumi-gcp==8.3.1 --hash=sha256:00\n";
  const { read, notices } = await moved({ "requirements.txt": text });

  expect([read("requirements.txt"), notices]).toEqual([text, []]);
});

test.each(SAVED)("pyproject.toml with %s changes only in the versions", (_, save) => {
  const text = (version: string, major: number) =>
    save(`[project]
description = "é 🙂 pulumi-gcp>=6.67.1"
dependencies = [
  # "pulumi-gcp==5.0.0",
  'pulumi_gcp[extra] (>=${version},<${major + 1}.0.0) ; python_version >= "3.8"',
]
optional-dependencies.cloud = ["pulumi-gcp==${major}.*"]

[dependency-groups]
infra = ["pulumi-gcp~=${version}", { include-group = "other" }]

[tool.poetry.dependencies]
pulumi-gcp = "^${version}" # pinned

[tool.poetry.group.ci.dependencies]
"Pulumi_GCP" = { version = "${version}", extras = ["6.67.1"], python = ">=3.8" }
`);

  expect(restyled(text("6.67.1", 6))).toBe(text("8.3.1", 8));
});

test("a range that would exclude the target gives way to an exact pin", () => {
  expect(restyled('project.dependencies = ["pulumi-gcp>=6,!=8.3.1"]')).toBe(
    'project.dependencies = ["pulumi-gcp==8.3.1"]',
  );
});

test.each(["uv.lock", "poetry.lock"])("%s gives the version", async (name) => {
  const folder = folderWith({
    "Pulumi.yaml": PROJECT,
    "pyproject.toml": '[project]\ndependencies = ["pulumi", "pulumi_gcp>=6", "pulumiverse-time>=0.2"]\n',
    [name]:
      '[[package]]\r\nname = "pulumi-gcp"\r\nversion = "6.67.1"\r\n\r\n[[package]]\r\nname = "pulumiverse-time"\r\nversion = "0.1.0"\r\n',
  });

  expect(await (await openProgram(folder)).dependencies()).toMatchObject([
    { provider: "gcp", version: "6.67.1", settled: true },
    { provider: "time", version: "0.2.0", settled: false },
  ]);
});

test("broken TOML is located", () => {
  expect(() => parsePyproject("[project]\nname = web\n", "pyproject.toml")).toThrow(/^pyproject.toml:2:/);
});

test.each([
  ["~=6.1", "6.9.0", true],
  ["~=6.1", "7.0.0", false],
  ["~=6.1.2", "6.2.0", false],
  ["==6.1", "6.1.1", false],
  ["==6.*", "6.1.1", true],
  [">=6,!=6.1.*", "6.1.1", false],
  ["^5 || ^6", "6.1.1", true],
  ["", "6.1.1", true],
])("%j allows %s: %s", (specifier, version, expected) => {
  expect(allows(specifier, version)).toBe(expected);
});

test("prereleases are spelled both ways", () => {
  expect([fromPython("8.0.0a17"), toPython("8.0.0-alpha.17"), toPython("8.0.0-rc.1")]).toEqual([
    "8.0.0-alpha.17",
    "8.0.0a17",
    "8.0.0rc1",
  ]);
});

test("a project that includes the same file is named", async () => {
  const root = folderWith({
    "common.txt": "pulumi-gcp==6.67.1\n",
    "web/Pulumi.yaml": `${PROJECT}main: src\n`,
    "web/requirements.txt": "-r ../common.txt\n",
    "web/src/pyproject.toml": "[tool.ruff]\n",
    "net/Pulumi.yaml": PROJECT,
    "net/requirements.txt": "-r ../common.txt\n",
  });
  const copy = await (await openProgram(join(root, "web"))).copyTo(folderWith());

  const [, ...moves] = await copy.setVersions(TARGET);

  expect(moves).toEqual([{ kind: "project", message: expect.stringMatching(/^\.\.\/net .* 6\.67\.1 to 8\.3\.1/) }]);
  expect(readFileSync(join(root, "common.txt"), "utf8")).toBe("pulumi-gcp==6.67.1\n");
});
