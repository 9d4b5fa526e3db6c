import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import manifest from "../../package.json" with { type: "json" };
import { upgradeProject } from "../../src/index.js";
import { builtCli, checkout } from "../support/environment.mjs";
import { folderWith } from "../support/program.js";
import { run } from "../support/run.mjs";

const AS_WINDOWS = 'data:text/javascript,Object.defineProperty(process, "platform", { value: "win32" })';
const NEEDS_WSL = "On Windows, upgrade-stack needs WSL.";

test.each([["--dry-run"], ["fleet", "status"], ["--help"]])(
  "on Windows, %s says that it needs WSL",
  async (...words) => {
    const options = { cwd: folderWith(), check: false };

    const { code, stderr } = await run(process.execPath, ["--import", AS_WINDOWS, builtCli, ...words], options);

    expect([code, stderr]).toEqual([2, expect.stringContaining(NEEDS_WSL)]);
  },
);

test("and so does the library", async () => {
  const cwd = folderWith();
  const { platform } = process;
  Object.defineProperty(process, "platform", { value: "win32" });
  onTestFinished(() => void Object.defineProperty(process, "platform", { value: platform }));

  expect((await upgradeProject({ cwd })).error).toMatchObject({ code: "usage", message: NEEDS_WSL });
});

test("the build, which an install from git runs, needs none of the tools that Windows lacks", async () => {
  const programs = manifest.scripts.build.split(" && ").map((command) => command.split(" ")[0]);
  expect(new Set(programs)).toEqual(new Set(["node", "tsc"]));

  const cwd = folderWith({ "dist/old.js": "" });
  await run(process.execPath, [join(checkout, "scripts/clean.mjs")], { cwd, env: { PATH: "" } });
  expect(existsSync(join(cwd, "dist"))).toBe(false);
});
