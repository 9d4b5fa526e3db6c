// Whole upgrades, against the procedure of Pulumi's migration guides done by hand.
import { createEnvironment } from "../test/support/environment.mjs";
import { deployGcpExample, EXAMPLE } from "../test/support/gcp-example.mjs";
import { cliOfVersion, NEWEST_CLI } from "../test/support/toolchain/pulumi.mjs";
import { inRounds, printRow, seconds } from "./measure.mjs";

const ROUNDS = Number(process.env.BENCH_ROUNDS ?? 5);
const TWO_HOPS = ["7.0.0", "8.3.1"];
const FOUR_HOPS = ["7.0.0", "7.38.0", "8.0.0", "8.3.1"];

const programOf = (count, port = "80") => `import * as gcp from "@pulumi/gcp";
for (let index = 0; index < ${count}; index++) {
  const ports = [index === 0 ? "${port}" : "80"];
  new gcp.compute.Firewall("wall-" + index, { network: "default", allows: [{ protocol: "tcp", ports }] });
}
`;

/** The share of a run in which no child process was running, from the debug log. */
function ownSeconds(commands, total) {
  let busy = 0;
  let reached = 0;
  for (const { time, milliseconds } of commands.toSorted(
    (a, b) => a.time - a.milliseconds - (b.time - b.milliseconds),
  )) {
    busy += Math.max(0, time - Math.max(reached, time - milliseconds));
    reached = Math.max(reached, time);
  }
  return total - busy / 1000;
}

export async function benchUpgrades() {
  const environment = await createEnvironment(await cliOfVersion(NEWEST_CLI), { realRegistry: true });
  // The tests' tuning of Go would flatter whichever side makes more Pulumi calls.
  for (const name of ["GOGC", "GOMEMLIMIT"]) delete environment.env[name];
  try {
    await compare(environment, await deployGcpExample(environment));
  } finally {
    await environment.close();
  }
}

async function compare(environment, project) {
  environment.installPlugin("gcp", "8.0.0");
  environment.setRules([]);
  const inRoot = (script) => project.run("sh", "-ec", script, { cwd: environment.root });
  const deploy = async (count) => {
    project.write(`${EXAMPLE}/index.ts`, programOf(count));
    await project.up();
    await inRoot("rm -rf saved; mkdir saved; cp -a project backend saved");
  };
  const reset = () => inRoot("rm -rf project backend; cp -a saved/project saved/backend .; sync");

  const byHand = async (versions) => {
    const time = await seconds(async () => {
      for (const version of versions) {
        await project.run("npm", "install", `@pulumi/gcp@${version}`, { cwd: EXAMPLE });
        await project.pulumi("preview", "--refresh", "--run-program");
        await project.pulumi("up", "--refresh", "--run-program", "--skip-preview", "--yes");
      }
    });
    await reset();
    return time;
  };

  const byTool = async (versions, mode) => {
    const via = versions.flatMap((version) => ["--via", version]);
    let result;
    const time = await seconds(async () => {
      result = await project.cli("--provider", "gcp", "--to", "8.3.1", ...via, mode, "--json", "--log-level", "debug");
    });
    if (result.code !== 0 || result.json.stacks[0].hops.length !== versions.length) throw new Error(result.stdout);
    await reset();
    const events = result.stderr
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
    if (process.env.BENCH_TRACE) for (const event of events) trace(event, events[0].time);
    const commands = events.filter(({ msg }) => msg === "command");
    const calls = commands.filter(({ command }) => command.startsWith("pulumi")).length;
    return { time, calls, own: ownSeconds(commands, time) };
  };

  // Both sides get a warm package cache.
  await project.run("npm", "cache", "add", ...FOUR_HOPS.map((version) => `@pulumi/gcp@${version}`));
  await deploy(100);
  const { hand2, hand4, real2, real4, dry, edited } = await inRounds(ROUNDS, {
    real2: () => byTool(TWO_HOPS, "--yes"),
    hand2: () => byHand(TWO_HOPS),
    dry: () => byTool(TWO_HOPS, "--dry-run"),
    hand4: () => byHand(FOUR_HOPS),
    real4: () => byTool(FOUR_HOPS, "--yes"),
    edited() {
      project.write(`${EXAMPLE}/index.ts`, programOf(100, "443"));
      return byTool(TWO_HOPS, "--yes");
    },
  });
  printRow("each further hop", {
    values: real4.map(({ time }, round) => (time - real2[round].time) / 2),
    against: hand4.map((time) => time / 4),
    target: 0.2,
  });
  printRuns("real run, 2 hops", real2, hand2, 0.7);
  printRuns("real run, 4 hops", real4, hand4, 0.5);
  printRuns("dry run, 2 hops", dry, hand2, 0.45);
  printRuns("real run, 2 hops, with an undeployed edit", edited, hand2, 0.8);
  printOwnTime("100", real2);

  await deploy(1000);
  printOwnTime("1,000", [await byTool(TWO_HOPS, "--yes")]);
}

function printRuns(name, runs, against, target) {
  printRow(`${name} (${runs[0].calls} Pulumi calls)`, { values: runs.map(({ time }) => time), against, target });
}

function printOwnTime(size, runs) {
  const [values, against] = [runs.map(({ own }) => own), runs.map(({ time }) => time)];
  printRow(`the tool's own time, ${size} resources`, { values, against, target: 0.1 });
}

function trace({ time, milliseconds, command, task }, start) {
  if (milliseconds !== undefined)
    console.error(time - milliseconds - start, time - start, command ?? `[${task.label}]`);
}
