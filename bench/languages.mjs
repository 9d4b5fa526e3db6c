// One hop of a Python and of a YAML program, on stand-in providers.
import { delimiter } from "node:path";
import { deployStacks, openProject } from "../test/support/project.mjs";
import { emptySandbox, NEWEST_CLI, WIDGET } from "../test/support/sandbox.mjs";
import { pythonHost } from "../test/support/toolchain/languages.mjs";
import { yamlSandbox } from "../test/support/yaml-sandbox.mjs";
import { compareOneHop, SIZES, untuned, withCleanup } from "./procedures.mjs";

export async function benchLanguages() {
  await withCleanup(benchPython);
  for (const size of SIZES) await withCleanup((cleanup) => benchYaml(size, cleanup));
}

const requirements = (version) => `pulumi>=3,<4\npulumi-gcp==${version}\n`;

const pythonFirewalls = (count) => `import pulumi_gcp as gcp

for index in range(${count}):
    allows = [gcp.compute.FirewallAllowArgs(protocol="tcp", ports=["80"])]
    gcp.compute.Firewall(f"wall-{index}", network="default", allows=allows)
`;

async function benchPython(cleanup) {
  const [from, to] = ["6.67.1", "7.38.0"];
  const box = untuned(await emptySandbox({ cli: NEWEST_CLI, realRegistry: true, passphrase: true, cleanup }));
  box.env.PATH = [box.env.PATH, await pythonHost()].join(delimiter);
  delete box.env.PYTHONDONTWRITEBYTECODE;
  for (const version of [from, to]) box.installPlugin("gcp", version);
  const project = openProject(box, "project");
  async function install(version) {
    project.write("requirements.txt", requirements(version));
    await project.run(
      "venv/bin/python",
      "-m",
      "pip",
      "install",
      "--disable-pip-version-check",
      "-r",
      "requirements.txt",
    );
  }
  project.write("Pulumi.yaml", "name: walls\nruntime: { name: python, options: { virtualenv: venv } }\n");
  await project.run("python3", "-m", "venv", "venv");
  // Both sides get a warm package cache.
  for (const version of [to, from]) await install(version);
  await deployStacks(project, { deploy: false, config: { "gcp:project": "example" } });

  for (const size of SIZES) {
    project.write("__main__.py", pythonFirewalls(size));
    await project.up();
    await compareOneHop(`Python, ${size} resources`, box, project, { provider: "gcp", to, bump: () => install(to) });
  }
}

const SCHEMA = { name: "acme", resources: { [WIDGET]: { inputProperties: { size: { type: "number" } } } } };

async function benchYaml(size, cleanup) {
  const widget = { type: WIDGET, properties: { size: 1 }, options: { version: "1.0.0" } };
  const resources = Object.fromEntries(Array.from({ length: size }, (_, index) => [`widget${index}`, widget]));
  const schemas = [{ provider: "acme", schema: SCHEMA }];
  const box = untuned(await yamlSandbox({ program: { resources }, schemas, passphrase: true, cleanup }));
  const bump = () => box.write("Pulumi.yaml", box.read("Pulumi.yaml").replaceAll("1.0.0", "2.0.0"));
  await compareOneHop(`YAML, ${size} resources`, box, box, { provider: "acme", to: "2.0.0", bump });
}
