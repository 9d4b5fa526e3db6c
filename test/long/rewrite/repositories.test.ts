// The `rewrite` command on programs as repositories hold them: in several folders, with nothing installed. The SDKs come
// from the real registry.
import { symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { openProject } from "../../support/project.mjs";
import { emptySandbox } from "../../support/sandbox.mjs";

const CLOUDFLARE = ["rewrite", "--provider", "cloudflare", "--to", "6.22.1"];
const project = (name, runtime) => `name: ${name}\nruntime: ${runtime}\n`;
const needing = (dependencies, more = {}) => ({ ...more, dependencies });

async function repositoryWith(files) {
  const box = await emptySandbox({ realRegistry: true });
  const repository = { ...box, ...openProject(box, "repository") };
  for (const [path, content] of Object.entries(files)) repository.write(path, content);
  await repository.run("git", "init", "--quiet");
  return repository;
}

const placesOf = (sites) => sites.map(({ file, line }) => `${file}:${line}`);
const noticesOf = ({ notices }, kind) => notices.filter((notice) => notice.kind === kind).map(({ message }) => message);

const PYTHON = {
  "src/shop/__init__.py": "",
  "src/shop/dns.py": `import pulumi_cloudflare as cloudflare

class Host:
    def __init__(self, name):
        self._record = cloudflare.Record(name, zone_id="z", name=name, type="A", ttl=1, value="192.0.2.1")

    @property
    def record(self):
        return self._record
`,
  "src/shop/stacks/site/Pulumi.yaml": project("site", "python"),
  "src/shop/stacks/site/requirements.txt": "pulumi-cloudflare==5.49.1\n",
  "src/shop/stacks/site/__main__.py": `import json, boto3, pulumi
from shop.dns import (
    Host,  # shared
)

pulumi.export("host", Host("www").record.value)
pulumi.export("mirror", json.loads("{}").value)

def describe(record):
    return record.value
`,
};

const TYPESCRIPT = {
  "packages/dns/package.json": needing(
    { "@pulumi/cloudflare": "5.49.1" },
    { name: "@shop/dns", main: "dist/index.js" },
  ),
  "packages/dns/src/index.ts": `import * as cloudflare from "@pulumi/cloudflare";
export const host = (name: string) => new cloudflare.Record(name, { zoneId: "z", name, type: "A", ttl: 1, value: "192.0.2.1" });
`,
  "stacks/web/Pulumi.yaml": project("web", "nodejs"),
  "stacks/web/Pulumi.dev.yaml": "config:\n  cloudflare:apiHostname: api.example.com\n  web:apiHostname: mine\n",
  "stacks/web/package.json": needing({ "@pulumi/cloudflare": "5.49.1", "@shop/dns": "workspace:*" }),
  "stacks/web/index.ts": `import { host } from "@shop/dns";
import { more } from "@shop/private"; import "@shop/zones"; import "slugs";
export const name = [host("www").value, more];
`,
  "node_modules/@shop/zones/package.json": { name: "@shop/zones", peerDependencies: { "@pulumi/cloudflare": "^5" } },
  "node_modules/@shop/zones/index.d.ts": "export {};",
  "node_modules/slugs/package.json": { name: "slugs" },
  "node_modules/slugs/index.d.ts": "export {};",
};

test("one project's run lists what a shared package needs, and names what it could not follow", async () => {
  const box = await repositoryWith({ ...PYTHON, ...TYPESCRIPT });

  const { json: python } = await box.cli(...CLOUDFLARE, "--dry-run", "--json", "--cwd", "src/shop/stacks/site");
  expect([placesOf(python.rewrite.made), placesOf(python.rewrite.remaining)]).toEqual([
    ["__main__.py:6"],
    ["../../dns.py:5"],
  ]);
  expect(noticesOf(python, "not-checked")).toEqual([
    expect.stringMatching(/what is read at __main__.py:10, .* Record's value becomes content/),
    expect.stringMatching(/: boto3\.$/),
  ]);

  const { json: node } = await box.cli(...CLOUDFLARE, "--dry-run", "--json", "--cwd", "stacks/web");
  expect([placesOf(node.rewrite.made), placesOf(node.rewrite.remaining)]).toEqual([
    ["index.ts:3"],
    ["../../packages/dns/src/index.ts:2", "Pulumi.dev.yaml:2"],
  ]);
  expect(noticesOf(node, "not-checked")).toEqual([expect.stringMatching(/: @shop\/private, @shop\/zones\.$/)]);
  expect(noticesOf(node, "deprecated")).toEqual([expect.stringMatching(/keeps 1 use .*: Record \(1\)\.$/)]);
});

test("a run above the projects rewrites them all with their libraries, and needs no package manager but npm", async () => {
  const moved = {
    "stacks/done/Pulumi.yaml": project("done", "python"),
    "stacks/done/requirements.txt": "pulumi-cloudflare==6.22.1\n",
    "stacks/done/__main__.py": 'import pulumi_cloudflare as cloudflare\ncloudflare.Argo("argo", zone_id="z")\n',
  };
  const poetry = {
    "tools/pyproject.toml":
      '[tool.poetry]\nname = "tools"\n\n[tool.poetry.dependencies]\npulumi-cloudflare = "5.49.1"\n',
    "tools/Pulumi.yaml": project("tools", "python"),
    "tools/poetry.lock": '[[package]]\nname = "pulumi-cloudflare"\nversion = "5.49.1"\n',
    "tools/__main__.py": PYTHON["src/shop/dns.py"],
  };
  const box = await repositoryWith({ ...PYTHON, ...TYPESCRIPT, ...moved, ...poetry, "stacks/web/Pulumi.dev.yaml": "" });
  for (const name of ["node", "npm", "tar", "gzip"]) {
    const { stdout } = await box.run("sh", "-c", `command -v ${name}`);
    if (!stdout.startsWith(box.bin)) symlinkSync(stdout.trim(), join(box.bin, name));
  }
  box.env.PATH = box.bin;

  const { code, json, stdout } = await box.cli(...CLOUDFLARE, "--yes", "--json");

  expect([code, json.files], stdout).toEqual([
    0,
    [
      "packages/dns/src/index.ts",
      "src/shop/dns.py",
      "src/shop/stacks/site/__main__.py",
      "stacks/web/index.ts",
      "tools/__main__.py",
    ],
  ]);
  expect(box.read("src/shop/dns.py")).toBe(PYTHON["src/shop/dns.py"].replace("value=", "content="));
  expect(box.read("stacks/web/index.ts")).toContain('host("www").content,');
  expect(noticesOf(json, "project")).toEqual([
    expect.stringMatching(/on the target's version or a later one: stacks\/done\.$/),
  ]);

  const library = await box.cli(...CLOUDFLARE, "--cwd", "packages/dns");
  expect([library.code, library.stdout]).toEqual([
    0,
    expect.stringContaining("Found nothing to edit for cloudflare 6.22.1 in 1 source file"),
  ]);
});

test("a name that the target gives to another component follows the old one into its submodule", async () => {
  const program =
    'import * as awsx from "@pulumi/awsx";\nnew awsx.ecr.Repository("images");\nnew awsx.ec2.Vpc("main", {});\n';
  const box = await repositoryWith({
    "Pulumi.yaml": project("net", "nodejs"),
    "package.json": needing({ "@pulumi/awsx": "0.40.1" }),
    "index.ts": program,
  });
  const toAwsx = ["rewrite", "--provider", "awsx", "--to", "1.0.6", "--yes", "--json"];

  const { code, json } = await box.cli(...toAwsx);

  expect([code, box.read("index.ts")]).toEqual([0, program.replace("@pulumi/awsx", "@pulumi/awsx/classic")]);
  expect(noticesOf(json, "advisory")).toEqual([
    expect.stringMatching(/^index\.ts:3: awsx\.ec2\.Vpc is now another component/),
  ]);
  expect((await box.cli(...toAwsx)).json.status).toBe("up-to-date");
});

test("an id that has become a path is read from objectId, except where the path is wanted", async () => {
  const program = (uuid, path) => `import * as azuread from "@pulumi/azuread";
const admins = new azuread.Group("admins", { displayName: "admins" });
const robot = azuread.getServicePrincipalOutput({ displayName: "robot" });
new azuread.GroupMember("robot", { groupObjectId: admins.${uuid}, memberObjectId: robot.${uuid} });
new azuread.ServicePrincipalPassword("one", { servicePrincipalId: robot.id });
new azuread.ServicePrincipalPassword("other", { servicePrincipalId: robot.${path} });
azuread.Group.get("again", admins.id);
`;
  const box = await repositoryWith({
    "Pulumi.yaml": project("people", "nodejs"),
    "package.json": needing({ "@pulumi/azuread": "5.53.7" }),
    "index.ts": program("id", "objectId"),
  });
  const toAzuread = ["rewrite", "--provider", "azuread", "--to", "6.9.1", "--yes", "--json"];

  expect([(await box.cli(...toAzuread)).code, box.read("index.ts")]).toEqual([0, program("objectId", "id")]);
  expect((await box.cli(...toAzuread)).json.status).toBe("up-to-date");

  const throughVariable = `${program("objectId", "id")}const kept = robot.id;
new azuread.ServicePrincipalPassword("third", { servicePrincipalId: kept });
`;
  box.write("index.ts", throughVariable);
  const { json } = await box.cli(...toAzuread);
  expect([box.read("index.ts"), placesOf(json.rewrite.remaining)]).toEqual([
    throughVariable,
    ["index.ts:8", "index.ts:9"],
  ]);
});

test("an input that takes the new id gets it only where the old one was passed on unchanged", async () => {
  const program = (read) => `import * as azuread from "@pulumi/azuread";
import * as pulumi from "@pulumi/pulumi";
const robot = azuread.getServicePrincipalOutput({ displayName: "robot" });
new azuread.ServicePrincipalPassword("applied", { servicePrincipalId: robot.apply((found) => found.${read}) });
new azuread.ServicePrincipalPassword("called", { servicePrincipalId: azuread.getServicePrincipalOutput({}).${read} });
new azuread.ServicePrincipalPassword("computed", { servicePrincipalId: robot.objectId.apply((id) => id.trim()) });
new azuread.ServicePrincipalPassword("joined", { servicePrincipalId: pulumi.concat("/servicePrincipals/", robot.id) });
new azuread.ServicePrincipalPassword("built", { servicePrincipalId: pulumi.concat("/servicePrincipals/", robot.objectId) });
`;
  const box = await repositoryWith({
    "Pulumi.yaml": project("people", "nodejs"),
    "package.json": needing({ "@pulumi/azuread": "5.53.7" }),
    "index.ts": program("objectId"),
  });

  const { json } = await box.cli("rewrite", "--provider", "azuread", "--to", "6.9.1", "--yes", "--json");

  expect([box.read("index.ts"), placesOf(json.rewrite.remaining)]).toEqual([
    program("id"),
    ["index.ts:6", "index.ts:7"],
  ]);
});

test("a default that changes is kept, but only where the source is known to be for the old version", async () => {
  const box = await repositoryWith({
    "Pulumi.yaml": project("site", "python"),
    "requirements.txt": "pulumi-gcp==8.41.1\n",
    "__main__.py": `import inspect, pulumi_gcp as gcp
gcp.compute.BackendService("classic")
gcp.compute.BackendService("managed", load_balancing_scheme="EXTERNAL_MANAGED")
gcp.projects.Service("relies", service="dns.googleapis.com")
gcp.projects.Service("says", service="run.googleapis.com", disable_on_destroy=True)
classes = inspect.getmembers(gcp.compute, inspect.isclass)
`,
  });
  const rewrite = () => box.cli("rewrite", "--provider", "gcp", "--to", "10.1.0", "--dry-run", "--json");

  const { json: old } = await rewrite();
  expect(old.rewrite.diff).toContain('+gcp.compute.BackendService("classic", load_balancing_scheme="EXTERNAL")');
  expect(noticesOf(old, "advisory")).toEqual([expect.stringMatching(/^__main__.py:4: disableOnDestroy no longer/)]);
  expect(noticesOf(old, "not-checked")).toEqual([expect.stringContaining("from the SDK at __main__.py:6, where")]);

  box.write("requirements.txt", "pulumi-gcp==10.1.0\n");
  const { json: bumped } = await rewrite();
  expect(bumped.rewrite.diff).toBe("");
  expect(noticesOf(bumped, "advisory")).toEqual([expect.stringMatching(/^__main__.py:2: loadBalancingScheme now/)]);
});

test("a release that the registry lacks, and a config that is locked, do not stop a rewrite", async () => {
  const box = await repositoryWith({
    "Pulumi.yaml": project("site", "python"),
    "requirements.txt": "pulumi-cloudflare==5.48.99\n",
    "__main__.py": PYTHON["src/shop/dns.py"],
  });

  writeFileSync(join(box.dir, "Pulumi.prod.yaml"), Buffer.from([0, 0xff, 0xfe, 0x80]));

  const { json } = await box.cli(...CLOUDFLARE, "--dry-run", "--json");

  expect(placesOf(json.rewrite.made)).toEqual(["__main__.py:5"]);
  expect(noticesOf(json, "not-checked")).toEqual([expect.stringContaining("Pulumi.prod.yaml: not UTF-8")]);
  expect(noticesOf(json, "version")).toEqual([
    expect.stringMatching(/5\.48\.99 could not be fetched, so its release 5\.49\.\d was read/),
  ]);
});

test("a lookup's id is read from the output that the target's release fills, through a `paths` pattern too", async () => {
  const program = `import * as zones from "#root/zones.js";
export const id: import("@pulumi/pulumi").Output<string> = zones.site.id;
`;
  const paths = { "#root/*.js": ["./*.ts"] };
  const box = await repositoryWith({
    "Pulumi.yaml": project("site", "nodejs"),
    "package.json": needing({ "@pulumi/cloudflare": "5.49.1" }, { imports: { "#root/*": "./*" } }),
    "tsconfig.json": { compilerOptions: { strict: true, module: "preserve", moduleResolution: "bundler", paths } },
    "zones.ts": `import * as cloudflare from "@pulumi/cloudflare";
export const site = cloudflare.getZoneOutput({ name: "example.com" });
`,
    "index.ts": program,
  });

  const filled = await box.cli(...CLOUDFLARE, "--dry-run", "--json");
  expect([filled.code, filled.json.files], filled.stdout).toEqual([0, ["zones.ts"]]);

  const empty = await box.cli(...CLOUDFLARE.with(-1, "6.11.0"), "--yes");
  expect(empty.code, empty.stdout).toBe(0);
  expect(box.read("index.ts")).toBe(program.replace(".id;", ".zoneId!.apply((zoneId) => zoneId!);"));
});
