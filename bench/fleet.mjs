// `npm run bench:fleet`, or `npm run bench:fleet -- dispatch` for one part.
import { cpSync, rmSync } from "node:fs";
import { cpus } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { buildAgenda } from "../dist/fleet/agenda/build-agenda.js";
import { fleetSchema } from "../dist/fleet/config/fleet-file.js";
import { drive } from "../dist/fleet/execution/drive.js";
import { createEnvironment } from "../test/support/environment.mjs";
import { deployFleet, releaseAcme, widgetProgram } from "../test/support/fleet.mjs";
import { openProject } from "../test/support/project.mjs";
import { quickCli } from "../test/support/toolchain/pulumi.mjs";
import { startTemporal } from "../test/support/toolchain/temporal.mjs";
import { inSeconds, median, seconds } from "./measure.mjs";

const STACKS = ["dev", "staging", "prod-eu", "prod-us"];
const TARGETS = [{ provider: "acme", to: "2.0.0" }];
/** For each call about a resource. */
const CLOUD_DELAY_MS = 2000;
const REAL_PROJECTS = 4;

function row(measure, value, target = "none", met = undefined) {
  console.log(`| ${measure} | ${value} | ${target}${met === undefined ? "" : met ? ": met" : ": **missed**"} |`);
}

/** Each project references two earlier ones, and each ten share a lockfile. */
function simulatedProjects(stackCount) {
  const providers = [{ provider: "acme", versions: ["1.0.0"], program: "1.0.0", blocked: [], faults: [], hazards: [] }];
  return Array.from({ length: stackCount / STACKS.length }, (_, index) => {
    const referencesOf = (name) => [2, 3].map((part) => `organization/p${Math.floor(index / part)}/${name}`);
    const stacks = STACKS.map((name) => ({ name, providers, references: referencesOf(name) }));
    return { folder: `p${index}`, project: `p${index}`, workspace: `w${Math.floor(index / 10)}`, stacks, runs: [] };
  });
}

function timeDispatch(stackCount) {
  const waves = [{ name: "canary", stacks: ["dev"] }, { name: "staging", stacks: ["staging"] }, { name: "live" }];
  const file = fleetSchema.parse({ formatVersion: 1, waves, concurrency: 16 });
  const projects = simulatedProjects(stackCount);
  const runner = { now: Date.now, isStopped: () => false, execute: async ({ stacks }) => stacks.map(() => "upgraded") };
  return median(5, () =>
    seconds(async () => {
      const outcomes = await drive(buildAgenda(file, projects, { startedAt: "", targets: TARGETS }).agenda, runner);
      const upgraded = [...outcomes.values()].filter(({ status }) => status === "upgraded").length;
      if (upgraded !== stackCount) throw new Error(`Only ${upgraded} of ${stackCount} stacks were dispatched.`);
    }),
  );
}

async function benchDispatch() {
  const [small, large] = [await timeDispatch(10_000), await timeDispatch(40_000)];
  row("Order and dispatch 10,000 simulated stacks", inSeconds(small), "under 5 s", small < 5);
  row("The same for 40,000", inSeconds(large));
  row(
    "Growth of the time per stack (1 is linear, 4 quadratic)",
    (large / small / 4).toFixed(2),
    "under 1.5",
    large / small < 6,
  );
}

async function benchWorkers() {
  const environment = await createEnvironment(await quickCli());
  try {
    for (const version of ["1.0.0", "2.0.0"]) releaseAcme(environment, version);
    const definition = { stacks: ["dev"], program: widgetProgram("site") };
    const names = Array.from({ length: REAL_PROJECTS }, (_, index) => `app${index}`);
    await deployFleet(environment, "fleet", Object.fromEntries(names.map((name) => [name, definition])));
    const fleet = openProject(environment, "fleet");
    fleet.write("fleet.yaml", { formatVersion: 1, upgrades: TARGETS, concurrency: REAL_PROJECTS });
    const copy = (from, to) => cpSync(from, to, { recursive: true, verbatimSymlinks: true });
    const changing = [...names.map((name) => join(fleet.dir, name)), environment.backend];
    const savedAt = (index) => join(environment.root, `deployed-${index}`);
    for (const [index, folder] of changing.entries()) copy(folder, savedAt(index));
    environment.setRules([{ delay: CLOUD_DELAY_MS }]);

    const { address } = await startTemporal(environment);
    const shared = ["--temporal", address, "--runs-dir", join(environment.root, "runs")];
    const times = [];
    for (const count of [1, 2]) {
      for (const [index, folder] of changing.entries()) {
        rmSync(folder, { recursive: true });
        copy(savedAt(index), folder);
      }
      const worker = fleet.start("fleet", "worker", ...shared);
      while (!worker.output.stderr.includes("Waiting for work")) {
        if (worker.exitCode !== null) throw new Error(worker.output.stderr);
        await sleep(100);
      }
      const time = await seconds(async () => {
        const { json, stderr } = await fleet.cli("fleet", "upgrade", ...shared, "--yes", "--json");
        if (json?.status !== "upgraded") throw new Error(stderr);
      });
      times.push(time);
      row(
        `${REAL_PROJECTS} real stacks, ${CLOUD_DELAY_MS / 1000} s a provider call, Temporal workers: ${count}`,
        inSeconds(time),
      );
    }
    const gain = times[0] / times[1];
    row("Throughput of 2 workers against 1", gain.toFixed(2), "at least 1.7", gain >= 1.7);
  } finally {
    await environment.close();
  }
}

const PARTS = { dispatch: benchDispatch, workers: benchWorkers };

console.log(`Node ${process.version}, ${cpus().length} × ${cpus()[0].model}\n`);
console.log("| Measure | Measured | Target |\n| --- | --- | --- |");
for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(PARTS)) await PARTS[name]();
