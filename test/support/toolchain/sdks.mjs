// Real SDKs of both sides of a major, for the tests of rewriting.
import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { run } from "../run.mjs";
import { cached } from "./cache.mjs";

export const CROSSINGS = {
  cloudflare: ["5.49.1", "6.22.1"],
  aws: ["5.43.0", "7.48.0"],
  gcp: ["6.67.1", "9.37.0"],
  "azure-native": ["2.92.3", "3.28.0"],
};

const releases = Object.entries(CROSSINGS).flatMap(([provider, versions]) => versions.map((each) => [provider, each]));

/** The `node_modules` that has each SDK as `PROVIDER-VERSION`, beside one copy of Pulumi. */
export async function nodeSdks() {
  const entry = await cached(
    `node-sdks-${releases.map(([, version]) => version).join("-")}`,
    async (folder, scratch) => {
      // npm would take minutes over their 100,000 files. Of what they depend on, only these are ever loaded.
      const dependencies = { "@pulumi/pulumi": "3.248.0", mime: "2.6.0" };
      writeFileSync(join(folder, "package.json"), JSON.stringify({ private: true, dependencies }));
      await run("npm", ["install", "--no-audit", "--no-fund", "--ignore-scripts"], { cwd: folder });
      for (const [provider, version] of releases) {
        const cwd = join(folder, "node_modules", `${provider}-${version}`);
        const { stdout } = await run("npm", ["pack", "--silent", `@pulumi/${provider}@${version}`], { cwd: scratch });
        mkdirSync(cwd);
        await run("tar", ["-xzf", join(scratch, stdout.trim()), "--strip-components=1", "--exclude=*.map"], { cwd });
      }
    },
  );
  return join(entry, "node_modules");
}

/** Installs one SDK and Pulumi in a project, as links. */
export async function linkSdk(folder, provider, version) {
  const modules = await nodeSdks();
  mkdirSync(join(folder, "node_modules/@pulumi"), { recursive: true });
  symlinkSync(join(modules, `${provider}-${version}`), join(folder, "node_modules/@pulumi", provider));
  symlinkSync(join(modules, "@pulumi/pulumi"), join(folder, "node_modules/@pulumi/pulumi"));
}

/** A folder for PYTHONPATH, with the target of each crossing. */
export function pythonSdks() {
  const pins = Object.entries(CROSSINGS).map(([provider, [, to]]) => `pulumi-${provider}==${to}`);
  return cached(`python-sdks-${pins.map((pin) => pin.split("==")[1]).join("-")}`, (folder) =>
    run("python3", ["-m", "pip", "install", "--no-compile", "--target", folder, "pulumi==3.248.0", ...pins]),
  );
}
