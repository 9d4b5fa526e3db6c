import { join } from "node:path";
import { expect, test } from "vitest";
import { fleetOptions } from "../../src/cli/commands/fleet/fleet-flags.js";
import { projectOptions } from "../../src/cli/flags.js";
import { parseCommandLine } from "../../src/cli/parse.js";
import { openFleet, optionsForProject } from "../../src/fleet/config/open-fleet.js";
import { folderWith } from "../support/program.js";

const env = { UPGRADE_STACK_COPY_EXCLUDE: "data,films", UPGRADE_STACK_COPY_LIMIT: "1.5gb" };

test.each([[[]], [["status", "--check"]]])("%j takes the copy's flags and variables", async (words) => {
  const { flags } = await parseCommandLine([...words, "--copy-include", "../app"], env);

  expect(projectOptions(flags)).toMatchObject({
    copyExclude: ["data", "films"],
    copyInclude: ["../app"],
    copyLimitBytes: 1.5 * 2 ** 30,
  });
});

test("a fleet's paths mean the same for each of its projects", async () => {
  const root = folderWith();
  const { flags } = await parseCommandLine(["fleet", "upgrade", "--cwd", root, "--copy-include", "app"], env);

  const options = await optionsForProject(await openFleet(fleetOptions(flags)), { folder: "web", project: "web" });

  expect(options).toMatchObject({
    copyExclude: [join(root, "data"), join(root, "films")],
    copyInclude: [join(root, "app")],
    copyLimitBytes: 1.5 * 2 ** 30,
  });
});
