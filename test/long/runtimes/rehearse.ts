import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { expect } from "vitest";
import type { Target } from "../../../src/core/report.js";
import type { Program } from "../../../src/project/program.js";
import { digest } from "../../support/files.mjs";
import { openProgram } from "../../support/program.js";

const contentOf = (file: string) => (existsSync(file) ? readFileSync(file, "utf8") : undefined);

async function move(program: Program, targets: Target[]) {
  const notices = await program.setVersions(targets);
  if (!(await program.isInstalled(targets))) await program.install();
  expect(await program.isInstalled(targets)).toBe(true);
  return notices.map(({ message }) => message);
}

/** Moves a copy, and checks that nothing under `guarded` changes. */
export async function rehearse(folder: string, targets: Target[], guarded: string[]) {
  const before = digest("/", guarded);
  const original = await openProgram(folder);
  const copyRoot = mkdtempSync(join(process.env.TMPDIR ?? "", "copy-"));
  const copy = await original.copyTo(copyRoot, { targets });
  const notices = await move(copy, targets);
  expect(digest("/", guarded)).toEqual(before);
  return { original, copy, copyRoot, notices };
}

/** Rehearses, moves the project itself, and checks that its files come out as the copy's did. */
export async function upgrade(folder: string, targets: Target[], guarded: string[]) {
  const { original, copy, copyRoot, notices } = await rehearse(folder, targets, guarded);
  const upgraded = (await copy.files()).map((file) => join("/", relative(copyRoot, file)));
  const backup = new Map([...(await original.files()), ...upgraded].map((file) => [file, contentOf(file)]));
  const packages = await original.installedPackages();

  await move(original, targets);
  for (const file of backup.keys()) expect(contentOf(file), file).toBe(contentOf(join(copyRoot, file)));

  async function rollBack() {
    for (const [file, content] of backup) {
      mkdirSync(dirname(file), { recursive: true });
      if (content === undefined) rmSync(file, { force: true });
      else writeFileSync(file, content);
    }
    const program = await openProgram(folder);
    await program.restorePackages(packages);
    expect(await program.installedPackages()).toEqual(packages);
    for (const [file, content] of backup) expect(contentOf(file), file).toBe(content);
    return program;
  }
  return { program: original, copy, notices, rollBack };
}
