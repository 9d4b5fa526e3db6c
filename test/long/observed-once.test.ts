// A run makes no observation that cannot change its answer, makes none twice, and gives up no check for that.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { rollbackProject, upgradeProject } from "../../dist/index.js";
import { brief, ONE_HOP, schemaOf } from "../support/reports.mjs";
import { sandbox, WIDGET } from "../support/sandbox.mjs";
import { fillsIn, number, string } from "./cures/shared.js";

const TYPED = {
  providers: ONE_HOP,
  typedSdks: true,
  typescript: true,
  schemas: [
    {
      versions: "1",
      schema: schemaOf({ [WIDGET]: { size: number, tier: string, color: string, enableLogs: string } }),
    },
    { versions: "2", schema: schemaOf({ [WIDGET]: { size: number, tier: string, logsEnabled: string } }) },
  ],
};

/** Has the program note, each time that it runs, whether its types were checked and where it was compiled to. */
const NOTE_RUN = `declare const require: any, process: any;
const { RUN_LOG, PULUMI_NODEJS_TRANSPILE_ONLY, TS_NODE_CACHE_DIRECTORY } = process.env;
const run = { isChecked: !PULUMI_NODEJS_TRANSPILE_ONLY, cache: TS_NODE_CACHE_DIRECTORY, folder: process.cwd() };
if (RUN_LOG) require("fs").appendFileSync(RUN_LOG, JSON.stringify(run) + "\\n");
`;

async function upgrade(box, options = {}) {
  box.useEnv();
  const log = join(box.root, "runs.log");
  const tasks = [];
  const report = await upgradeProject({
    cwd: box.dir,
    targets: [{ provider: "acme", to: "2.0.0" }],
    onEvent: (event) => event.type === "task-started" && tasks.push(event.task.name),
    ...options,
    env: { RUN_LOG: log, ...options.env },
  });
  const lines = existsSync(log) ? readFileSync(log, "utf8").trim().split("\n") : [];
  const count = (name) => tasks.filter((task) => task === name).length;
  return { ...report, count, programRuns: lines.map((line) => JSON.parse(line)) };
}

test("a compile error at a place that the target changes is blamed on it, with no look at the old version", async () => {
  const box = await sandbox({ ...TYPED, program: 'new acme.Widget("web", { size: 1, enableLogs: "all" });' });
  box.setRules([{ versions: "2", rename: { "inputs.enableLogs": "inputs.logsEnabled", enableLogs: "logsEnabled" } }]);

  const blocked = await upgrade(box, { dryRun: true });

  expect([blocked.status, blocked.stacks[0].anomalies[0].message]).toEqual([
    "blocked",
    expect.stringContaining("error TS"),
  ]);
  expect(box.calls({ version: "1.0.0", method: "Read" })).toEqual([]);
  expect(["baseline", "install", "rewrite"].map(blocked.count)).toEqual([0, 1, 1]);
});

test("a compile error that the old version has too is still found to be no fault of the upgrade", async () => {
  const box = await sandbox(TYPED);
  box.setProgram('new acme.Widget("web", { size: "big" });');

  const { error } = await upgrade(box, { dryRun: true });

  expect(error?.code).toBe("already-failing");
});

test("a program that fails before its first resource gets a baseline, and no refresh on the old version", async () => {
  const program = 'if (acme.version === "2.0.0") throw new Error("not yet");\nnew acme.Widget("web", { size: 1 });';
  const box = await sandbox({ providers: ONE_HOP, program });

  const blocked = await upgrade(box, { dryRun: true });

  expect([blocked.status, blocked.count("baseline")]).toEqual(["blocked", 1]);
  expect(box.calls({ version: "1.0.0", method: "Read" })).toEqual([]);
});

test("a real run checks the types once", async () => {
  const box = await sandbox({ ...TYPED, program: `${NOTE_RUN}new acme.Widget("web", { size: 1 });` });

  const { status, programRuns } = await upgrade(box);

  expect([status, programRuns.map(({ isChecked }) => isChecked)]).toEqual(["upgraded", [true, false]]);
});

test("source that is edited after the rehearsal has its types checked again", async () => {
  const box = await sandbox(TYPED);
  const approve = () => {
    box.setProgram('new acme.Widget("web", { size: 1, color: "red" });');
    return true;
  };

  const { status, stacks } = await upgrade(box, { approve });

  expect([status, stacks[0].anomalies[0].message]).toEqual(["rolled-back", expect.stringContaining("error TS")]);
});

test("a program that runs only with its types is confirmed with them", async () => {
  const box = await sandbox({
    ...TYPED,
    program: `import { Sizes } from "./sizes";\n${NOTE_RUN}new acme.Widget("web", { size: Sizes.Small });`,
    files: { "sizes.d.ts": "export declare const enum Sizes { Small = 1 }\n", "sizes.js": "" },
  });

  const { status, programRuns } = await upgrade(box);

  expect([status, programRuns.map(({ isChecked }) => isChecked)]).toEqual(["upgraded", [true, false, true]]);
});

test("the user's own compiler cache cannot hide a type error from a preview of the real stack", async () => {
  const box = await sandbox({ ...TYPED, program: 'new acme.Widget("web", { size: 1, color: undefined });' });
  const env = { TS_NODE_CACHE_DIRECTORY: join(box.root, "compiled") };
  await box.pulumi("preview", { env });

  const { status, stacks } = await upgrade(box, { previewInPlace: true, env });

  expect([status, stacks[0].anomalies[0].message]).toEqual(["rolled-back", expect.stringContaining("error TS")]);
});

const NEW_DEFAULT = {
  ...TYPED,
  program: `${NOTE_RUN}new acme.Widget("web", { size: 1 });`,
  rules: [{ versions: "1", method: "Create", set: { tier: "silver" } }, ...fillsIn("tier", "gold", { versions: "2" })],
};

test("the rounds of --rewrite share one installed copy, and no compiled file", async () => {
  const box = await sandbox(NEW_DEFAULT);

  const { status, programRuns } = await upgrade(box, { rewrite: true, dryRun: true });

  const [first, last] = [programRuns[0], programRuns.at(-1)];
  expect([status, last.folder, last.isChecked]).toEqual(["rehearsed", first.folder, true]);
  expect(last.cache).not.toBe(first.cache);
});

test("a project whose install builds from its source is installed again with the edits", async () => {
  const box = await sandbox(NEW_DEFAULT);
  box.write("package.json", { ...box.readJson("package.json"), scripts: { postinstall: "true" } });

  const { status, programRuns } = await upgrade(box, { rewrite: true, dryRun: true });

  expect(status).toBe("rehearsed");
  expect(programRuns.at(-1).folder).not.toBe(programRuns[0].folder);
});

const UPDATES_SIZE = { providers: ONE_HOP, rules: [{ versions: "2", update: "size" }] };

test("--allow judges again what it has observed", async () => {
  const box = await sandbox(UPDATES_SIZE);
  const blocked = await upgrade(box, { dryRun: true });
  const providerCalls = () => box.calls({ name: "web" }).map(({ version, method }) => `${version} ${method}`);
  const ofOneRehearsal = providerCalls();
  box.clearCalls();

  const allowed = await upgrade(box, { dryRun: true, allow: "The size is only respelled." });

  expect([blocked.status, allowed.status, brief(allowed.stacks[0].pendingChanges)]).toEqual([
    "blocked",
    "rehearsed",
    ["update web size"],
  ]);
  expect(providerCalls()).toEqual(ofOneRehearsal);
});

test.each([
  ["program", (box) => box.setProgram('throw new Error("half written");'), "failed"],
  ["state", (box) => box.editState(({ resources }) => void resources.pop()), "rehearsed"],
])("--allow observes again if the %s changes while the user is asked", async (_, change, status) => {
  const box = await sandbox(UPDATES_SIZE);
  const approveAllowances = async () => {
    await change(box);
    return true;
  };

  const report = await upgrade(box, { dryRun: true, allow: "The size is only respelled.", approveAllowances });

  expect(report.status).toBe(status);
  expect(brief(report.stacks[0].pendingChanges)).not.toContain("update web size");
});

test("the stacks of a rollback are restored at once under --concurrency, after a failed run too", async () => {
  const box = await sandbox({ providers: ONE_HOP, stacks: ["dev", "prod"] });
  const restoresBeforeNextCommand = async (run) => {
    const seen = [];
    const { status } = await run(({ type, step }) => seen.push(step ?? type));
    const fromFirstRestore = seen.slice(seen.indexOf("restore-state"));
    const beforeCommand = fromFirstRestore.slice(0, fromFirstRestore.indexOf("command"));
    return [status, beforeCommand.filter((each) => each === "restore-state").length];
  };
  const options = { allStacks: true, concurrency: 2 };

  box.setRules([{ versions: "2", backend: "real", update: "size" }]);
  expect(await restoresBeforeNextCommand((onEvent) => upgrade(box, { ...options, onEvent }))).toEqual([
    "rolled-back",
    2,
  ]);

  box.setRules([]);
  expect((await upgrade(box, options)).status).toBe("upgraded");
  const rollBack = (onEvent) => rollbackProject({ cwd: box.dir, concurrency: 2, onEvent });
  expect(await restoresBeforeNextCommand(rollBack)).toEqual(["rolled-back", 2]);
});

test("a preview counts its resources", async () => {
  const box = await sandbox({ providers: ONE_HOP, program: 'for (const name of "ab") new acme.Widget(name, {});' });
  const counts = [];
  const onEvent = ({ type, task, done, total }) =>
    type === "task-progress" && counts.push(`${task.name} ${done}/${total}`);

  await upgrade(box, { onEvent });

  expect(counts).toEqual(["hop", "preview", "confirm"].flatMap((name) => [`${name} 1/2`, `${name} 2/2`]));
});
