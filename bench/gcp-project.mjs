// A TypeScript project on the real @pulumi/gcp SDK, with a stand-in for its plugin.
import { createEnvironment } from "../test/support/environment.mjs";
import { deployGcpExample, EXAMPLE } from "../test/support/gcp-example.mjs";
import { cliOfVersion, NEWEST_CLI } from "../test/support/toolchain/pulumi.mjs";
import { PREVIEW, startingPoint, UP, untuned } from "./procedures.mjs";

export const ONE_HOP = ["7.38.0"];
export const TWO_HOPS = ["7.0.0", "8.3.1"];
export const SOURCE = `${EXAMPLE}/index.ts`;

export const firewalls = (count, firstPort = "80") => `import * as gcp from "@pulumi/gcp";
for (let index = 0; index < ${count}; index++) {
  const ports = [index === 0 ? "${firstPort}" : "80"];
  new gcp.compute.Firewall("wall-" + index, { network: "default", allows: [{ protocol: "tcp", ports }] });
}
`;

export function upgradeWords(versions, mode) {
  return ["--provider", "gcp", "--to", versions.at(-1), ...versions.flatMap((version) => ["--via", version]), mode];
}

export async function openGcpProject(cleanup) {
  const environment = untuned(await createEnvironment(await cliOfVersion(NEWEST_CLI), { realRegistry: true }));
  cleanup(() => environment.close());
  const project = await deployGcpExample(environment);
  environment.setRules([]);
  // The example skips the type check, which a project from `pulumi new` does not.
  const { compilerOptions, ...tsconfig } = project.readJson(`${EXAMPLE}/tsconfig.json`);
  project.write(`${EXAMPLE}/tsconfig.json`, {
    ...tsconfig,
    compilerOptions: { ...compilerOptions, noCheck: undefined },
  });
  // Both sides get a warm package cache.
  await project.run("npm", "cache", "add", ...[...ONE_HOP, ...TWO_HOPS].map((version) => `@pulumi/gcp@${version}`));

  const install = (version) => project.run("npm", "install", `@pulumi/gcp@${version}`, { cwd: EXAMPLE });
  return {
    project,
    install,
    async deploy(source) {
      project.write(SOURCE, source);
      await project.up();
      return startingPoint(environment, project);
    },
    async upgradeByHand(versions) {
      for (const version of versions) {
        await install(version);
        await project.pulumi(...PREVIEW);
        await project.pulumi(...UP);
      }
    },
  };
}
