import { defineConfig } from "vitest/config";
import { BaseSequencer, type TestSpecification } from "vitest/node";
import { NEWEST_CLI, OLDEST_CLI } from "./test/support/toolchain/pulumi.mjs";

const MINUTE = 60_000;

/** Vitest cannot load the CommonJS file through which the source imports the compiler. */
const resolve = { alias: { "../typescript.cjs": "typescript" } };

/** Tests on the real engine. Their time-outs allow for a busy machine. */
function tier(name: string, include: string[], pulumiVersion: string, timeout: number) {
  const globalSetup = "test/support/toolchain/global-setup.mjs";
  return {
    resolve,
    test: { name, include, globalSetup, provide: { pulumiVersion }, testTimeout: timeout, hookTimeout: timeout },
  };
}

/** The AWS test takes as long as all the others of its tier together, so it starts first. */
class SlowestFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]) {
    const isSlowest = ({ moduleId }: TestSpecification) => Number(moduleId.endsWith("providers/aws.test.ts"));
    return (await super.sort(files)).sort((a, b) => isSlowest(b) - isSlowest(a));
  }
}

export default defineConfig({
  test: {
    maxWorkers: 2,
    sequence: { sequencer: SlowestFirst },
    projects: [
      {
        resolve,
        test: {
          name: "unit",
          include: ["test/**/*.test.ts"],
          exclude: ["test/{e2e,providers,long}/**"],
          testTimeout: MINUTE,
        },
      },
      tier("quick", ["test/e2e/**/*.test.ts"], OLDEST_CLI, 10 * MINUTE),
      tier("providers", ["test/providers/**/*.test.ts", "test/e2e/upgrade.test.ts"], NEWEST_CLI, 15 * MINUTE),
      tier("long", ["test/long/**/*.test.ts"], OLDEST_CLI, 20 * MINUTE),
    ],
  },
});
