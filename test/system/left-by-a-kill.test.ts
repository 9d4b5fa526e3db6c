import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { lockFolder } from "../../src/system/folder-lock.js";
import { commitAll } from "../support/git.mjs";
import { folderWith } from "../support/program.js";
import { run } from "../support/run.mjs";

const built = (name: string): string => new URL(`../../dist/system/${name}.js`, import.meta.url).href;

/** Takes the lock, and is killed with a file's new content written but not yet in place. */
const SCRIPT = `
import fs from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { lockFolder } from "${built("folder-lock")}";
import { writeWhole } from "${built("write-whole")}";
await lockFolder(process.cwd());
fs.renameSync = () => process.kill(process.pid, "SIGKILL");
syncBuiltinESMExports();
writeWhole("package.json", "new");`;

test("git takes neither the lock nor the draft that a kill leaves, and the next holder clears both", async () => {
  const cwd = folderWith({ "package.json": "old" });
  const git = await commitAll(cwd);

  const { signal } = await run(process.execPath, ["--input-type=module", "-e", SCRIPT], { cwd, check: false });

  expect([signal, readdirSync(cwd).filter((name) => name.startsWith(".upgrade-stack")).length]).toEqual(["SIGKILL", 2]);
  await git("add", "--all");
  expect(await git("status", "--porcelain")).toBe("");

  await (await lockFolder(cwd))();
  expect(readdirSync(cwd)).toEqual([".git", "package.json"]);
});
