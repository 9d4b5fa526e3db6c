import { chmodSync, lstatSync, readdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { writeTogether, writeWhole } from "../../src/system/write-whole.js";
import { folderWith } from "../support/program.js";
import { run } from "../support/run.mjs";

const BUILT = new URL("../../dist/system/write-whole.js", import.meta.url).href;

test("it writes through a link, and keeps the mode unless given one", () => {
  const folder = folderWith({ real: "old" });
  const [real, link] = [join(folder, "real"), join(folder, "link")];
  chmodSync(real, 0o775);
  symlinkSync("real", link);

  writeWhole(link, "new");
  expect([readFileSync(real, "utf8"), statSync(real).mode & 0o777]).toEqual(["new", 0o775]);
  expect(lstatSync(link).isSymbolicLink()).toBe(true);

  writeWhole(real, "private", 0o600);
  expect([statSync(real).mode & 0o777, readdirSync(folder)]).toEqual([0o600, ["link", "real"]]);
});

test("a write that runs out of room half way fails, and leaves the old file", async () => {
  const cwd = folderWith({ file: "old" });
  const script = `import { writeWhole } from "${BUILT}"; writeWhole("file", "x".repeat(100_000));`;
  const limited = ["-c", 'ulimit -f 1; exec "$@"', "sh", process.execPath, "--input-type=module", "-e", script];

  const { stderr } = await run("sh", limited, { cwd, check: false });

  expect(stderr).toContain("EFBIG");
  expect([readdirSync(cwd), readFileSync(join(cwd, "file"), "utf8")]).toEqual([["file"], "old"]);
});

test("of files that are written together, none changes if one cannot be written", () => {
  const folder = folderWith({ first: "old" });
  const files = ["first", "missing/second"].map((name) => ({ path: join(folder, name), content: "new" }));

  expect(() => writeTogether(files)).toThrow("ENOENT");
  expect([readdirSync(folder), readFileSync(join(folder, "first"), "utf8")]).toEqual([["first"], "old"]);
});
