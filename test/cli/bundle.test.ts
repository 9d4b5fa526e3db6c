import { cpSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { compiledFileOf, readPlans, shippedPlanFiles } from "../../src/catalogue/plan-files.js";
import { builtCli, checkout } from "../support/environment.mjs";
import { folderWith } from "../support/program.js";
import { run } from "../support/run.mjs";

const say = (main, words) => run(process.execPath, [main, ...words], { check: false });

/** A copy of the built package, as a user has it: without the optional peers. */
function installedWith(files) {
  const folder = folderWith(files);
  for (const path of ["package.json", "plans", "dist"])
    cpSync(join(checkout, path), join(folder, path), { recursive: true });
  mkdirSync(join(folder, "node_modules"));
  for (const name of readdirSync(join(checkout, "node_modules")).filter((each) => each !== "@temporalio"))
    symlinkSync(join(checkout, "node_modules", name), join(folder, "node_modules", name));
  return folder;
}

test.each(["--help", "--version", "fleet upgrade --help", "patch", "--one --two", "--color pink"])(
  "the bundle answers %s as the modules do",
  async (line) => {
    const [bundle, modules] = [builtCli, join(checkout, "dist/cli/main.js")].map((main) => say(main, line.split(" ")));
    const { code, stdout, stderr } = await modules;

    expect(stdout + stderr).not.toBe("");
    expect(await bundle).toMatchObject({ code, stdout, stderr });
  },
);

test("the bundle carries the licences of what it holds", () => {
  const notices = readFileSync(join(checkout, "dist/bin/THIRD-PARTY-LICENSES.txt"), "utf8");
  for (const name of ["@pulumi/pulumi", "yargs", "zod", "yaml", "semver", "execa"])
    expect(notices).toMatch(
      new RegExp(`^${name} [\\d.]+ \\((MIT|ISC|Apache-2\\.0)\\)\n\n\\s*(Copyright|.*License)`, "m"),
    );
});

test("each compiled plan is what its file gives", async () => {
  for (const file of await shippedPlanFiles()) {
    const compiled = JSON.parse(readFileSync(compiledFileOf(file), "utf8"));
    expect(compiled).toStrictEqual({ text: readFileSync(file, "utf8"), plans: await readPlans(file) });
  }
});

test("an edit to an installed plan counts without a build", async () => {
  const type = "pulumi:providers:gcp";
  const provider = { urn: `urn:pulumi:dev::web::${type}::default`, type, id: "1", inputs: { version: "6.67.1" } };
  const installed = installedWith({ "state.json": { version: 3, deployment: { resources: [provider] } } });
  const stops = async () => {
    const words = ["path", "--provider", "gcp", "--to", "8.3.1", "--state", join(installed, "state.json"), "--json"];
    const { stdout } = await say(join(installed, "dist/bin/upgrade-stack.js"), words);
    return JSON.parse(stdout).stacks[0].hops.map(({ version }) => version);
  };
  expect(await stops()).toEqual(["7.0.0", "8.3.1"]);

  const stop = { id: "edited", version: "7.1.0", reason: "Edited." };
  writeFileSync(
    join(installed, "plans/gcp.yaml"),
    JSON.stringify({ formatVersion: 1, provider: "gcp", stops: [stop] }),
  );

  expect(await stops()).toEqual(["7.1.0", "8.3.1"]);
});

test.each([
  ["dist/bin/upgrade-stack.js", ["worker"], "@temporalio/worker"],
  ["dist/bin/upgrade-stack.js", ["approve", "production"], "@temporalio/client"],
  ["dist/cli/main.js", ["worker"], "@temporalio/worker"],
])("without Temporal's packages, %s fleet %s says to install %s", async (main, words, missing) => {
  const installed = installedWith({ "fleet.yaml": { formatVersion: 1, name: "shop" } });
  const flags = ["--temporal", "127.0.0.1:1", "--file", join(installed, "fleet.yaml")];

  const { code, stderr } = await say(join(installed, main), ["fleet", ...words, ...flags]);

  expect(stderr).toContain(`npm install ${missing}`);
  expect(code).toBe(2);
});
