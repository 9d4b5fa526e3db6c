// The real Python host, package managers, index and SDKs. Only the provider's plugin is a stand-in.
import { delimiter, join } from "node:path";
import { expect, test } from "vitest";
import { openProgram } from "../../support/program.js";
import { openProject } from "../../support/project.mjs";
import { emptySandbox, providerVersions, resourceNamed } from "../../support/sandbox.mjs";
import { pythonHost, pythonTool } from "../../support/toolchain/languages.mjs";
import { rehearse } from "./rehearse.js";

const TARGET = [{ provider: "cloudflare", to: "4.0.0" }];
const PROGRAM = `import pulumi, pulumi_cloudflare as cloudflare
zone = cloudflare.ZoneSettingsOverride("zone", zone_id="0123456789abcdef")
pulumi.export("zone", zone.zone_id)
`;
/** SDKs of that age import pkg_resources. */
const BASE = ["pulumi==3.248.0", "setuptools<80"];

async function pythonProject(tool: "uv" | "poetry" | undefined, files: Record<string, string>) {
  const box = await emptySandbox({
    realRegistry: true,
    providers: { cloudflare: ["3.5.0", "4.0.0"] },
    rules: [{ method: "Create", set: { initialSettings: { ssl: "full" } } }],
  });
  box.env.PATH = [await pythonHost(), ...(tool ? [await pythonTool(tool)] : []), box.env.PATH].join(delimiter);
  delete box.env.PYTHONDONTWRITEBYTECODE;
  box.env.POETRY_KEYRING_ENABLED = "false";
  const project = openProject(box, "mon dépôt");
  for (const [path, content] of Object.entries(files)) project.write(path, content);
  await project.run("git", "init", "--quiet");
  return { ...box, ...project };
}

type Project = ReturnType<typeof openProject>;

async function deploy(project: Project) {
  await project.initStack("dev");
  await project.up();
}

async function upgrade(project: Project, ...flags: string[]) {
  const { code, json, stdout, stderr } = await project.cli(
    "--provider",
    "pulumi_cloudflare",
    "--to",
    "4.0.0",
    "--json",
    ...flags,
  );
  expect(code, stdout + stderr).toBe(0);
  return json;
}

async function expectUpgraded(project: Project) {
  const state = await project.state();
  expect(providerVersions(state, "cloudflare")).toEqual(["4.0.0"]);
  expect(resourceNamed(state, "zone").outputs.initialSettings).toEqual([{ ssl: "full" }]);
  await project.pulumi("preview", "--expect-no-changes");
}

test("pip: cloudflare 4.0.0's SDK rejects the old state, and accepts the upgraded one", async () => {
  const requirements = `${BASE.join("\r\n")}\r\npulumi_cloudflare==3.5.0 ; python_version >= "3.8"  # DNS\r\n-e ./lib`;
  const box = await pythonProject(undefined, {
    "__main__.py": `import shared\n${PROGRAM}`,
    "requirements.txt": requirements,
    "lib/pyproject.toml": '[project]\nname = "shared"\nversion = "1.0.0"\n',
    "lib/shared.py": "",
  });
  const virtualenv = join(box.root, "environments", "infra");
  box.write("Pulumi.yaml", `name: zone\nruntime:\n  name: python\n  options: { virtualenv: ${virtualenv} }\n`);
  await box.run("python3", "-m", "venv", virtualenv);
  await box.run(join(virtualenv, "bin/pip"), "install", "--no-compile", "-r", "requirements.txt");
  await deploy(box);
  Object.assign(box.env, { VIRTUAL_ENV: virtualenv, PATH: [join(virtualenv, "bin"), box.env.PATH].join(delimiter) });
  box.useEnv();
  const freeze = async () => (await box.run(join(virtualenv, "bin/pip"), "list", "--format=freeze")).stdout;
  const before = await freeze();

  const { copy } = await rehearse(box.dir, TARGET, [box.dir, virtualenv]);
  const bumped = await box.pulumi("preview", "--stack", "dev", { cwd: copy.project.folder, check: false });
  expect(bumped.stdout + bumped.stderr).toMatch(
    /Unexpected type.*initial_settings|initial_settings.*unexpected type/is,
  );

  const report = await upgrade(box, "--yes");
  expect(report.notices).toContainEqual({ kind: "project", message: expect.stringContaining("no lockfile") });
  expect(box.read("requirements.txt")).toBe(requirements.replace("3.5.0", "4.0.0"));
  await expectUpgraded(box);
  expect(await (await openProgram(box.dir)).published("cloudflare")).toEqual(
    expect.arrayContaining(["3.5.0", "4.16.0"]),
  );

  const { code, stderr } = await box.cli("rollback", "--yes");
  expect(code, stderr).toBe(0);
  expect([box.read("requirements.txt"), await freeze()]).toEqual([requirements, before]);
});

test("uv: a workspace is upgraded, and the member that moves with it is named", async () => {
  const member = (name: string, sdk: string) =>
    `[project]\nname = "${name}"\nversion = "1.0.0"\nrequires-python = ">=3.10"\ndependencies = ${JSON.stringify([...BASE, "pip", sdk])}\n`;
  const box = await pythonProject("uv", {
    "pyproject.toml": '[tool.uv.workspace]\nmembers = ["stacks/*"]\n',
    // This host is older than `toolchain: uv`, so it needs the virtualenv's name, and pip in it.
    "stacks/dns/Pulumi.yaml": "name: zone\nruntime: { name: python, options: { virtualenv: ../../.venv } }\n",
    "stacks/dns/__main__.py": PROGRAM,
    "stacks/dns/pyproject.toml": member("dns", "pulumi-cloudflare>=3.5.0,!=3.6.0,<4"),
    "stacks/cdn/Pulumi.yaml": "name: cdn\nruntime: python\n",
    "stacks/cdn/pyproject.toml": member("cdn", "pulumi-cloudflare"),
  });
  await box.run("uv", "sync", "--all-packages");
  const dns = openProject(box, "mon dépôt/stacks/dns");
  await deploy(dns);
  box.env.UV_PROJECT_ENVIRONMENT = join(box.dir, ".venv");
  box.useEnv();

  const { copyRoot } = await rehearse(dns.dir, TARGET, [box.dir]);
  const hardLinks = await box.run("find", copyRoot, "-type", "f", "-links", "+1");
  expect(hardLinks.stdout, "no file is shared with uv's cache").toBe("");
  const report = await upgrade(dns, "--yes");

  expect(report.notices).toContainEqual({
    kind: "project",
    message: expect.stringMatching(/^\.\.\/cdn .* 3\.5\.0 to 4\.0\.0/),
  });
  expect(dns.read("pyproject.toml")).toBe(member("dns", "pulumi-cloudflare>=4.0.0,!=3.6.0,<5"));
  await box.run("uv", "lock", "--check");
  await expectUpgraded(dns);

  const { code, stderr } = await dns.cli("rollback", "--yes");
  expect(code, stderr).toBe(0);
  expect((await box.run("uv", "pip", "freeze")).stdout).toContain("pulumi-cloudflare==3.5.0");
});

test("Poetry: the lockfile pins the target, and the copy keeps out of the active environment", async () => {
  const pyproject = (range: string) => `[tool.poetry]
package-mode = false

[tool.poetry.dependencies]
python = ">=3.10,<4"
pulumi = "3.248.0"
setuptools = "<80"
pulumi-cloudflare = { version = "${range}" } # DNS
`;
  const box = await pythonProject("poetry", {
    "Pulumi.yaml": "name: zone\nruntime: { name: python, options: { toolchain: poetry } }\n",
    "__main__.py": PROGRAM,
    "pyproject.toml": pyproject("^3.5.0, !=3.6.0"),
  });
  await box.run("poetry", "install");
  await deploy(box);
  const virtualenv = (await box.run("poetry", "env", "info", "--path")).stdout.trim();
  box.env.VIRTUAL_ENV = virtualenv;
  box.useEnv();

  await rehearse(box.dir, TARGET, [box.dir, virtualenv]);
  await upgrade(box, "--yes");

  expect(box.read("pyproject.toml")).toBe(pyproject("^4.0.0, !=3.6.0"));
  expect(box.read("poetry.lock")).toContain('name = "pulumi-cloudflare"\nversion = "4.0.0"');
  await box.run("poetry", "check", "--lock");
  await expectUpgraded(box);
});

test("a rollback with no lockfile returns to the releases that were installed, and spares the user's own", async () => {
  const box = await pythonProject("uv", {
    "Pulumi.yaml": "name: zone\nruntime: { name: python, options: { virtualenv: .venv } }\n",
    "requirements.txt": "python-dateutil\npackaging\n",
  });
  const add = (...packages: string[]) =>
    box.run("uv", "pip", "install", "--compile-bytecode", "--no-deps", ...packages);
  await box.run("uv", "venv");
  await add("pip", "python-dateutil==2.8.2", "packaging==23.2");
  box.useEnv();
  const program = await openProgram(box.dir);
  const before = await program.installedPackages();
  await add("python-dateutil==2.9.0", "six==1.16.0", "idna==3.7");

  await program.restorePackages(before);

  expect(await program.installedPackages()).toEqual({ ...before, idna: "3.7" });
});
