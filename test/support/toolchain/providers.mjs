// What the real-provider tier needs besides the newest CLI.
import { copyFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { run } from "../run.mjs";
import { cached, need } from "./cache.mjs";
import { condaPackage, goBuild, goProgram } from "./sources.mjs";

export const YAML_HOST = "1.36.0";
export const BRIDGE = "0.14.0";
export const TERRAFORM_PROVIDERS = {
  // The upstream versions of pulumi-gcp 6.67.1, 7.0.0, 7.38.0 and 8.3.1.
  google: ["4.84.0", "5.0.0", "5.42.0", "6.4.0"],
  kubernetes: ["1.13.3", "2.38.0", "3.1.0"],
  aws: ["4.67.0", "5.100.0", "6.14.1"],
  vault: ["3.0.1", "5.8.0", "5.9.0"],
  tls: ["3.1.0", "4.0.6"],
};

export async function yamlHost() {
  const binary = "pulumi-language-yaml";
  const entry = await goProgram({ binary, version: YAML_HOST, path: `github.com/pulumi/pulumi-yaml/cmd/${binary}` });
  return join(entry, "bin", binary);
}

export async function bridge() {
  const binary = "pulumi-resource-terraform-provider";
  const path = "github.com/pulumi/pulumi-terraform-bridge/v3/dynamic";
  const entry = await goProgram({
    binary,
    version: BRIDGE,
    path,
    moduleVersion: "3.120.0",
    versionSymbol: `${path}/version.version`,
    // Go ignores the replacements of a dependency, and the bridge does not compile without this one.
    replace:
      "github.com/hashicorp/terraform-plugin-sdk/v2=github.com/pulumi/terraform-plugin-sdk/v2@v2.0.0-20250923233607-7f1981c8674a",
  });
  return join(entry, "bin", binary);
}

/** The program of a Terraform provider. */
export async function terraformProvider(name, version) {
  // The oldest build predates the layout of a plugin cache.
  const keep = name === "kubernetes" && version === "1.13.3" ? "bin" : "plugins";
  const folder = await condaPackage(`terraform-provider-${name}`, version, keep);
  const entries = readdirSync(folder, { recursive: true, withFileTypes: true });
  const program = entries.find((entry) => entry.isFile() && entry.name.startsWith("terraform-provider-"));
  return join(program.parentPath, program.name);
}

/** Pulumi's own Kubernetes plugin. Its `main` embeds files that the module lacks, so it is built with one of ours. */
export async function kubernetesPlugin() {
  const binary = "pulumi-resource-kubernetes";
  const [module, version] = ["github.com/pulumi/pulumi-kubernetes/provider/v4", "v4.0.0-20260115033456-f47bc2d6f199"];
  const entry = await cached(`${binary}-${version}`, async (folder, scratch) => {
    need("go", binary);
    const go = async (...args) => (await run("go", args, { cwd: scratch })).stdout.trim();
    await go("mod", "init", "plugin.test/kubernetes");
    await go("get", `${module}/pkg/provider@${version}`);
    const sources = join(await go("list", "-m", "-f", "{{.Dir}}", module), "cmd", binary);
    for (const name of ["schema.json", "terraform-mapping.json"])
      copyFileSync(join(sources, name), join(scratch, name));
    copyFileSync(new URL("kubernetes-plugin.go", import.meta.url), join(scratch, "main.go"));
    await goBuild(scratch, join(folder, binary), ".");
  });
  return join(entry, binary);
}
