// The real `go`, on SDKs from a stand-in for the module proxy.
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { openProgram } from "../../support/program.js";
import { openProject } from "../../support/project.mjs";
import { run } from "../../support/run.mjs";
import { emptySandbox } from "../../support/sandbox.mjs";
import { publishGoModule } from "../../support/stand-ins/go-proxy.mjs";
import { upgrade } from "./rehearse.js";

const SDK = "github.com/pulumi/pulumi-acme/sdk";
const RELEASES = ["1.0.0", "2.0.0", "3.0.0", "3.1.0"];
const to = (version: string) => [{ provider: "acme", to: version }];

const module = (name: string, folder: string, path: string, version: string) => ({
  [`${folder}/Pulumi.yaml`]: `name: ${name}\nruntime: go\n`,
  [`${folder}/go.mod`]: `module example.com/${name}\n\ngo 1.21\n\nrequire ${path} v${version} // the provider\n`,
  [`${folder}/main.go`]: `package main\n\nimport "example.com/${name}/sites"\n\nfunc main() { println(sites.Version) }\n`,
  [`${folder}/sites/sites.go`]: `package sites\n\nimport (\n\tsdk "${path}/go/acme"\n)\n\nconst Version = sdk.Version\n`,
});

async function repository(files: Record<string, string>) {
  const box = await emptySandbox();
  const proxy = join(box.root, "proxy");
  for (const version of RELEASES) {
    const path = version.startsWith("1.") ? SDK : `${SDK}/v${version[0]}`;
    await publishGoModule(proxy, path, version, {
      "go/acme/acme.go": `package acme\n\nconst Version = "${version}"\n`,
    });
  }
  Object.assign(box.env, {
    GOPROXY: pathToFileURL(proxy).href,
    GOSUMDB: "off",
    GOTOOLCHAIN: "local",
    GOFLAGS: "-modcacherw -buildvcs=false",
    GOMODCACHE: join(box.root, "modules"),
    // The shared build cache spares each test the standard library's compilation.
    GOCACHE: (await run("go", ["env", "GOCACHE"])).stdout.trim(),
  });
  const project = openProject(box, "mon dépôt");
  for (const [path, content] of Object.entries(files)) project.write(path, content);
  await project.run("git", "init", "--quiet");
  await project.run("go", "mod", "tidy", "-e", { cwd: "infra", env: { GOWORK: "off" } });
  box.useEnv();
  const builtVersion = async (cwd = "infra") =>
    (await project.run("go", "run", ".", { cwd })).stderr.trim().split("\n").at(-1);
  return { ...box, ...project, infra: join(project.dir, "infra"), builtVersion };
}

test("a new major changes go.mod and the import paths, and the module builds", async () => {
  const box = await repository(module("infra", "infra", SDK, "1.0.0"));
  box.write("infra/go.mod", box.read("infra/go.mod").replaceAll("\n", "\r\n"));
  const before = box.read("infra/go.mod");

  const { program, rollBack } = await upgrade(box.infra, to("3.0.0"), [box.dir]);

  expect(box.read("infra/go.mod")).toBe(before.replace("sdk v1.0.0", "sdk/v3 v3.0.0"));
  expect(await box.builtVersion()).toBe("3.0.0");
  expect((await program.published("acme")).sort()).toEqual(RELEASES);
  await rollBack();
  expect(await box.builtVersion()).toBe("1.0.0");
});

test("a vendored module is vendored again, also on the way down", async () => {
  const box = await repository(module("infra", "infra", `${SDK}/v3`, "3.1.0"));
  await box.run("go", "mod", "vendor", { cwd: "infra" });

  const { rollBack } = await upgrade(box.infra, to("2.0.0"), [box.dir]);

  expect(await box.builtVersion()).toBe("2.0.0");
  await rollBack();
  expect(await box.builtVersion()).toBe("3.1.0");
});

test("in a workspace, the module that moves with it is named", async () => {
  const box = await repository({
    ...module("infra", "infra", `${SDK}/v3`, "3.0.0"),
    ...module("other", "other", `${SDK}/v3`, "3.0.0"),
    "infra/extra.go": 'package main\n\nimport _ "example.com/other/sites"\n',
    "go.work": "go 1.21\n\nuse (\n\t./infra\n\t./other\n)\n",
  });

  const { notices } = await upgrade(box.infra, to("3.1.0"), [box.dir]);

  expect([await box.builtVersion(), await box.builtVersion("other")]).toEqual(["3.1.0", "3.1.0"]);
  expect(notices).toEqual([expect.stringMatching(/^\.\.\/other .* 3\.0\.0 to 3\.1\.0/)]);
  expect(await (await openProgram(join(box.dir, "other"))).dependencies()).toMatchObject([{ installed: "3.1.0" }]);
});
