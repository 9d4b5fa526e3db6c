import { rmSync } from "node:fs";
import { afterAll, afterEach, beforeAll, expect, test } from "vitest";
import { ONE_HOP, planText, TO_2 } from "../support/reports.mjs";
import { resourceNamed, sandbox, WIDGET } from "../support/sandbox.mjs";

// Nothing here writes, and only two tests get as far as a provider, so the tests share a project.
let box;
let close;
beforeAll(async () => {
  box = await sandbox({ providers: { ...ONE_HOP, idle: ["1.0.0", "2.0.0"] }, cleanup: (closer) => (close = closer) });
  await box.pulumi("stack", "init", "empty", "--no-select");
});
afterEach(() => {
  expect(box.calls()).toEqual([]);
  rmSync(`${box.dir}/upgrade-stack.yaml`, { force: true });
});
afterAll(() => close?.());

async function outcomeOf(...words) {
  const before = box.digest();
  const { code, json } = await box.cli(...words, "--yes", "--json");
  expect(box.digest()).toEqual(before);
  return [code, json.error?.message ?? json.stacks[0].reason ?? json.stacks[0].anomalies[0].hint];
}

test.each([
  [["--provider", "acme", "--to", "2.5.0"], 1, "The plugin for acme 2.5.0 is not installed"],
  [["--provider", "amce", "--to", "2.0.0"], 2, "Neither the state nor the program uses a provider named amce"],
  [["--provider", "idle", "--to", "2.0.0"], 0, "The stack does not use idle"],
  [[...TO_2, "--stack", "empty"], 0, "The stack is empty"],
  [[...TO_2, "--stack", "nowhere"], 6, "no stack named"],
  [[...TO_2, "--stack", "dev", "--stack", "organization/dev"], 2, "organization/fixture/dev is named twice"],
  [[...TO_2, "--run-program"], 2, "--run-program needs Pulumi CLI 3.175.0"],
  [[...TO_2, "--learn", "package.json"], 2, "package.json:"],
  [[...TO_2, "--via", "4.0.0"], 2, "does not lie between"],
])("%j exits %i", async (words, code, message) => {
  expect(await outcomeOf(...words)).toEqual([code, expect.stringContaining(message)]);
});

test("a forgotten --to is pointed out", async () => {
  const { code, stdout } = await box.cli("--provider", "acme", "--dry-run");

  expect([code, stdout]).toEqual([0, expect.stringMatching(/nothing to do for acme 1\.0\.0.*--to/s)]);
  // A provider that is named is checked on the version that the stack is on.
  expect(new Set(box.calls().map(({ version, backend }) => `${version} ${backend}`))).toEqual(
    new Set(["1.0.0 rehearsal"]),
  );
  box.clearCalls();
});

test("a bad option is refused before any step is shown as failed", async () => {
  const { code, stdout, stderr } = await box.cli(...TO_2, "--dry-run", "--baseline", "nowhere");

  expect([code, stdout + stderr]).toEqual([2, expect.stringContaining('"nowhere" is not a commit here')]);
  expect(stderr).not.toContain("Export the state");
});

test("a mistyped provider in the project's plan is pointed out, by an upgrade and by path", async () => {
  box.write("upgrade-stack.yaml", "formatVersion: 1\nprovider: amce\n");

  for (const command of ["--dry-run", "path"]) {
    const { json } = await box.cli(command, "--provider", "acme", "--to", "1.0.0", "--json");
    expect(json.notices).toEqual([{ kind: "project", message: expect.stringContaining("plan for amce") }]);
  }
  box.clearCalls();
});

test("with no backend, the error says to log in", async () => {
  const env = { PULUMI_BACKEND_URL: undefined, PULUMI_HOME: `${box.root}/logged-out` };
  const { code, json } = await box.cli(...TO_2, "--dry-run", "--json", { env });

  expect([code, json.error.hint]).toEqual([1, expect.stringContaining("pulumi login")]);
});

test("a blocked release is refused, and a good one named", async () => {
  box.write(
    "upgrade-stack.yaml",
    planText({ blocked: [{ id: "bad", versions: "2.0.0", use: "2.0.1", reason: "No." }] }),
  );
  expect(await outcomeOf(...TO_2)).toEqual([7, "Use 2.0.1 instead."]);
});

test("a plugin on PATH or in the project would override the hop, and is refused", async () => {
  box.installPlugin("acme", "1.0.0", box.bin);
  expect(await outcomeOf(...TO_2)).toEqual([1, expect.stringContaining("pulumi-resource-acme is on PATH")]);
  rmSync(`${box.bin}/pulumi-resource-acme`);

  const project = box.read("Pulumi.yaml");
  box.write("Pulumi.yaml", `${project}plugins: { providers: [{ name: acme, path: . }] }\n`);
  expect(await outcomeOf(...TO_2)).toEqual([1, expect.stringContaining("The project runs acme from .")]);
  box.write("Pulumi.yaml", project);
});

test("pending operations are refused, since an import would erase them", async () => {
  const file = `${box.backend}/.pulumi/stacks/fixture/dev.json`;
  const [text, checkpoint] = [box.read(file), box.readJson(file)];
  checkpoint.checkpoint.latest.pending_operations = [
    { type: "updating", resource: resourceNamed(await box.state(), "web") },
  ];
  box.write(file, checkpoint);
  expect(await outcomeOf(...TO_2)).toEqual([1, expect.stringContaining("1 pending operation")]);
  box.write(file, text);
});

test("path shows the hops and patches of the selected stack", async () => {
  const operations = [{ move: { from: "size", to: "capacity" } }];
  box.write(
    "upgrade-stack.yaml",
    planText({ patches: [{ id: "rename", at: "2.0.0", reason: "Renamed.", types: [WIDGET], operations }] }),
  );

  const { code, json } = await box.cli("path", "--provider", "acme", "--to", "2.x", "--json");

  expect([code, json.stacks[0].hops]).toMatchObject([
    0,
    [{ from: "1.0.0", version: "2.0.0", patches: [{ id: "rename" }] }],
  ]);
});

test("status --check objects when program and state are a major apart, or the release is blocked", async () => {
  const check = async () => {
    const { code, json } = await box.cli("status", "--check", "--stack", "dev", "--json");
    return { code, ...json.stacks[0].providers[0] };
  };
  expect(await check()).toEqual({
    code: 0,
    provider: "acme",
    state: ["1.0.0"],
    program: "1.0.0",
    newest: "2.0.0",
    hazards: [],
    advisories: [],
  });

  box.write("upgrade-stack.yaml", planText({ blocked: [{ id: "bad", versions: "1.0.0", reason: "No." }] }));
  expect(await check()).toMatchObject({
    code: 7,
    hazards: ["1.0.0 is a blocked release (bad)."],
    advisories: [{ id: "bad" }],
  });

  rmSync(`${box.dir}/upgrade-stack.yaml`);
  await box.run("npm", "install", "@pulumi/acme@2.0.0");
  expect(await check()).toMatchObject({
    code: 7,
    program: "2.0.0",
    hazards: [expect.stringContaining("another major")],
  });
  const { code, stdout } = await box.cli("status");
  expect([code, stdout]).toEqual([0, expect.stringMatching(/dev +acme +1\.0\.0 +2\.0\.0 +2\.0\.0\nempty +\(none\)/)]);
});
