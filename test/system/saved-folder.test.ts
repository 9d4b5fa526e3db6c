import { chmodSync, linkSync, mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Redactor } from "../../src/core/state/redactor.js";
import { listFolder } from "../../src/system/folder-listing.js";
import { Processes } from "../../src/system/processes.js";
import { bytesOf, toRaw } from "../../src/system/raw-path.js";
import { SavedFolder } from "../../src/system/saved-folder.js";
import { folderWith } from "../support/program.js";

const processes = new Processes({ env: {}, timeoutMs: 60_000, redactor: new Redactor(), emit: () => {} });

/** A folder that was saved, and then changed in every way that an install can. */
async function installed() {
  const root = folderWith({
    "venv/same": "same",
    "venv/sdk/version": "1",
    "venv/sdk/__pycache__/old.pyc": "old",
    "venv/gone/run": "run",
    "venv/stored": "old",
    "venv/.cache/build": "old",
    store: "the manager's",
  });
  const [folder, place] = [join(root, "venv"), join(root, "saved")];
  chmodSync(join(folder, "gone/run"), 0o755);
  symlinkSync("../elsewhere", join(folder, "linked"));
  const notUtf8 = (path: string): Buffer => bytesOf(join(toRaw(folder), path));
  for (const path of ["gone/\xff", "caf\xe9"]) writeFileSync(notUtf8(path), "not UTF-8");
  const saved = new SavedFolder(place, folder);
  const before = await saved.save(folder, processes);

  for (const path of ["gone", "linked", "stored", "sdk/__pycache__"]) rmSync(join(folder, path), { recursive: true });
  rmSync(notUtf8("caf\xe9"));
  mkdirSync(join(folder, "linked"));
  for (const path of ["sdk/version", "sdk/added", "linked/file", ".cache/build"])
    writeFileSync(join(folder, path), "2");
  linkSync(join(root, "store"), join(folder, "stored"));
  return { root, folder, place, saved, before, after: await listFolder(folder) };
}

test.each([false, true])("a folder comes back exactly (only changes kept: %s)", async (isPruned) => {
  const { root, folder, place, saved, before, after } = await installed();
  if (isPruned) await saved.keepOnlyChanged(before, after);

  saved.putBack(folder, before, after);

  expect(await listFolder(folder)).toEqual(before);
  const read = (path: string): string => readFileSync(join(root, path), "utf8");
  expect(["venv/sdk/version", "venv/.cache/build", "store"].map(read)).toEqual(["1", "2", "the manager's"]);
  expect(readdirSync(place, { recursive: true }).some((path) => path.endsWith("same"))).toBe(!isPruned);
});

test("with a saved file damaged, nothing is changed", async () => {
  const { folder, place, saved, before, after } = await installed();
  writeFileSync(join(place, "whole/venv/sdk/version"), "9");

  saved.putBack(folder, before, after);

  expect(await listFolder(folder)).toEqual(after);
});
