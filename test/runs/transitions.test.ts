import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { Journal } from "../../src/runs/journal.js";
import { runRecord } from "../../src/runs/record.js";
import { advance } from "../../src/runs/transitions.js";

const stored = JSON.parse(readFileSync(new URL("../compatibility/format-1/run.json", import.meta.url), "utf8"));
const file = (path, role) => ({ path, role, backup: path, before: "old", intended: "new" });
const NEW = runRecord.parse({
  ...stored,
  stacks: ["dev", "prod"].map((name) => ({ ...stored.stacks[0], name, written: false, after: undefined })),
  files: [file("package.json", "dependencies"), file("index.ts", "source")],
  packages: { ...stored.packages, touched: false },
  journal: [],
});

const at = "2030-01-01T00:00:00.000Z";
const step = (name) => ({ name: "step-started", step: name, at, children: [] });
const IMPORT = { name: "import-started", stack: "dev", importing: { expected: "x" } };
const FILES = { name: "files-started", mayInstall: true };
const UPGRADED = { name: "upgraded", at, folderDigests: [] };
const ROLLED_BACK = { name: "rolled-back", at, hasOldPackages: true };
const after = (...transitions) => transitions.reduce(advance, NEW);

test("a stack counts as written from the start of its import, until that is called off or undone", () => {
  const written = (...more) => after(IMPORT, ...more).stacks.map((stack) => stack.written);

  expect(written()).toEqual([true, false]);
  expect(written({ name: "import-checked", stack: "dev" })).toEqual([true, false]);
  expect(written({ name: "import-called-off", stack: "dev", wasWritten: false })).toEqual([false, false]);
  expect(written({ name: "state-restored", stack: "dev", mayBeLocked: true })).toEqual([false, false]);
});

test("a possible lock is remembered until the rollback has ended, and so has told of it", () => {
  const restored = [IMPORT, { name: "state-restored", stack: "dev", mayBeLocked: true }];

  expect([after(...restored), after(...restored, ROLLED_BACK)].map(({ stacks }) => stacks[0].mayBeLocked)).toEqual([
    true,
    undefined,
  ]);
});

test("only what a package manager writes is unknown while it works", () => {
  const left = (...transitions) => after(FILES, ...transitions).files.map((each) => each.after);
  const digests = new Map([
    ["package.json", "managed"],
    ["index.ts", "edited meanwhile"],
  ]);

  expect(left()).toEqual([undefined, "new"]);
  expect(left({ name: "files-written", digests })).toEqual(["managed", "new"]);
  expect(left({ name: "abandoned", at })).toEqual(["new", "new"]);
  expect(left({ name: "files-restored", kept: ["index.ts"] })).toEqual(["old", "new"]);
});

test("a finished run takes no transition but to be reopened", () => {
  for (const ending of [UPGRADED, ROLLED_BACK, { name: "abandoned", at }]) {
    for (const next of [IMPORT, FILES, UPGRADED, ROLLED_BACK])
      expect(() => after(ending, next)).toThrow("cannot follow");
    expect(after(ending, { name: "reopened" }).outcome).toBe("unfinished");
  }
  expect(() => after({ name: "reopened" })).toThrow("cannot follow");
});

test("a transition leaves the earlier record alone, and its result can be stored", () => {
  const before = structuredClone(NEW);
  const record = after(step("import"), IMPORT, FILES, UPGRADED, { name: "git-commit-settled" });

  expect(NEW).toEqual(before);
  expect(runRecord.parse(JSON.parse(JSON.stringify(record)))).toEqual(record);
});

test("on a full disk the upgrade announces no write, and the undo goes on", () => {
  const runs = {
    save() {
      throw new Error("ENOSPC");
    },
  };
  const journal = new Journal({ directory: "", record: after(step("import")) }, runs);

  for (const refused of [IMPORT, FILES, step("confirm"), UPGRADED])
    expect(() => journal.apply(refused)).toThrow("ENOSPC");
  expect(journal.record).toEqual(after(step("import")));
  for (const taken of [step("restore-state"), IMPORT]) journal.apply(taken);
  expect(journal.stack("dev").written).toBe(true);
});
