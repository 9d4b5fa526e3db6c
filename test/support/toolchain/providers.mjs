// What the real-provider tier needs besides the newest CLI.
import { join } from "node:path";
import { condaPackage, goProgram } from "./sources.mjs";

export const YAML_HOST = "1.36.0";
export const BRIDGE = "0.14.0";
/** The upstream versions of pulumi-gcp 6.67.1, 7.0.0, 7.38.0 and 8.3.1. */
export const GOOGLE_VERSIONS = ["4.84.0", "5.0.0", "5.42.0", "6.4.0"];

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

/** A folder laid out like the bridge's plugin cache, with one version of the Google provider in it. */
export async function googleProvider(version) {
  return join(await condaPackage("terraform-provider-google", version, "plugins"), "plugins");
}
