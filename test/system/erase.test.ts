import { readdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { erase } from "../../src/system/erase.js";
import { folderWith } from "../support/program.js";

test("trees go whole, whatever their files are called, and what they link to stays", async () => {
  const names = [
    "-rf",
    "two words",
    "line\nbreak",
    "it's",
    ...Array.from({ length: 1200 }, (_, index) => `a/${index}`),
  ];
  const root = folderWith({ ...Object.fromEntries(names.map((name) => [`copy/${name}`, ""])), "original/kept": "" });
  symlinkSync(join(root, "original"), join(root, "copy/inner"));
  symlinkSync(join(root, "original"), join(root, "outer"));

  await erase(["copy", "outer", "missing"].map((name) => join(root, name)));

  expect(readdirSync(root, { recursive: true })).toEqual(["original", "original/kept"]);
});
