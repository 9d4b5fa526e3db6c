import { cpSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { readPlans } from "../../src/catalogue/plan-files.js";
import { compiledFileOf, shippedPlanFiles } from "../../src/catalogue/shipped-plans.js";
import { builtCli, checkout } from "../support/environment.mjs";
import { folderWith } from "../support/program.js";
import { run } from "../support/run.mjs";

const say = (main, words) => run(process.execPath, [main, ...words], { check: false });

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
  for (const name of ["yargs", "zod", "yaml", "semver", "execa"])
    expect(notices).toMatch(new RegExp(`^${name} [\\d.]+ \\(\\w+\\)\n\n.*\\w`, "m"));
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
  const installed = folderWith({ "state.json": { version: 3, deployment: { resources: [provider] } } });
  for (const path of ["package.json", "plans", "dist/bin", "dist/plans"])
    cpSync(join(checkout, path), join(installed, path), { recursive: true });
  symlinkSync(join(checkout, "node_modules"), join(installed, "node_modules"));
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
