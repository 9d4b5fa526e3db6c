import { chmodSync, mkdirSync, readdirSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { erase } from "../../src/system/erase.js";
import { bytesOf, toRaw } from "../../src/system/raw-path.js";
import { folderWith } from "../support/program.js";
import { asOrdinaryUser, run } from "../support/run.mjs";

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

test("read-only folders go too, even with a name that is not UTF-8, and a linked one keeps its mode", async () => {
  const root = folderWith({ "copy/module/go.mod": "", "original/kept": "" });
  const notUtf8 = `${toRaw(root)}/copy/module/caf\xe9`;
  mkdirSync(bytesOf(notUtf8));
  writeFileSync(bytesOf(`${notUtf8}/\xff`), "");
  symlinkSync(join(root, "original"), join(root, "copy/module/link"));
  for (const folder of [bytesOf(notUtf8), join(root, "copy/module"), join(root, "original")]) chmodSync(folder, 0o555);
  const script = `await (await import("${new URL("../../dist/system/erase.js", import.meta.url)}")).erase(["copy"])`;
  const [command, ...args] = asOrdinaryUser(process.execPath, "--input-type=module", "-e", script);

  await run(command, args, { cwd: root });

  expect([readdirSync(root), statSync(join(root, "original")).mode & 0o777]).toEqual([["original"], 0o555]);
  chmodSync(join(root, "original"), 0o755);
});
