// Times one task on a deployed project, as the tool does it and as a person does, and puts the project back afterwards.
import { inRounds, printRow, seconds } from "./measure.mjs";

export const ROUNDS = Number(process.env.BENCH_ROUNDS ?? 3);

/** The numbers of resources in a small and in a large stack. */
export const SIZES = [10, 500];

/** The tests' tuning of Go would flatter whichever side makes more Pulumi calls. */
export function untuned(environment) {
  for (const name of ["GOGC", "GOMEMLIMIT"]) delete environment.env[name];
  return environment;
}

/** The steps of Pulumi's migration guides for one hop, after the SDK has been installed. */
export const PREVIEW = ["preview", "--refresh", "--run-program"];
export const UP = ["up", "--refresh", "--run-program", "--skip-preview", "--yes"];

/** Saves these folders of the environment as they are now. Each timing starts from them. */
export async function startingPoint(environment, project, folders = ["project", "backend"]) {
  const inRoot = (script) => project.run("sh", "-ec", script, { cwd: environment.root });
  const names = folders.join(" ");
  await inRoot(`rm -rf saved; mkdir saved; cp -a ${names} saved`);
  // ts-node keeps its cache in the temporary folder. With it, a preview by hand would skip the type check against the new SDK.
  const reset = () => inRoot(`rm -rf ${names} tmp/ts-node-*; cp -a saved/. .; sync`);
  await reset();

  async function time(work, prepare) {
    await prepare?.();
    const taken = await seconds(work);
    await reset();
    return taken;
  }

  /** `expected` is the report's status, or a test of the result, so that an early failure cannot pass for a fast run. */
  async function timeTool(words, expected, prepare) {
    const isExpected = typeof expected === "function" ? expected : ({ json }) => json?.status === expected;
    let result;
    const taken = await time(async () => {
      result = await project.cli(...words, "--json", "--log-level", "debug");
    }, prepare);
    if (!isExpected(result)) throw new Error(`${words.join(" ")} has gone wrong:\n${result.stdout}`);
    if (process.env.BENCH_TRACE) printTimeline(words, result.stderr, taken);
    return taken;
  }

  return { time, timeTool };
}

/** Prints the row of a real run of one hop. `bump` moves and installs the SDK by hand. */
export async function compareOneHop(measure, environment, project, { provider, to, bump, prepare }) {
  const { time, timeTool } = await startingPoint(environment, project);
  const { tool, hand } = await inRounds(ROUNDS, {
    tool: () => timeTool(["--provider", provider, "--to", to, "--via", to, "--yes"], "upgraded", prepare),
    hand: () =>
      time(async () => {
        await bump();
        await project.pulumi(...PREVIEW);
        await project.pulumi(...UP);
      }),
  });
  printRow(measure, { values: tool, against: hand });
}

function printTimeline(words, log, total) {
  const events = log.split("\n").flatMap((line) => (line.startsWith("{") ? JSON.parse(line) : []));
  console.error(`\n${words.join(" ")}: ${total.toFixed(1)} s`);
  const start = events[0]?.time;
  for (const { time, milliseconds, command, task } of events) {
    if (milliseconds === undefined) continue;
    console.error(time - milliseconds - start, time - start, command ?? `[${task.label}]`);
  }
}

/** Runs `work` with a function that registers what is to be closed afterwards, as a sandbox's `cleanup` option takes it. */
export async function withCleanup(work) {
  const closers = [];
  try {
    await work((close) => closers.push(close));
  } finally {
    for (const close of closers) await close();
  }
}
