// Times one task on a deployed project, as the tool does it and as a person does, and puts the project back afterwards.
import { seconds } from "./measure.mjs";

export const ROUNDS = Number(process.env.BENCH_ROUNDS ?? 5);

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

  /** `status` is what the report must say, so that a run which has failed early cannot pass for a fast one. */
  async function timeTool(words, status, prepare) {
    let result;
    const taken = await time(async () => {
      result = await project.cli(...words, "--json", "--log-level", "debug");
    }, prepare);
    if (result.json?.status !== status) throw new Error(`Expected ${status}:\n${result.stdout}`);
    const lines = result.stderr.trim().split("\n");
    const events = lines.map((line) => JSON.parse(line));
    if (process.env.BENCH_TRACE) printTimeline(words, events, taken);
    return { time: taken, report: result.json, commands: events.filter(({ msg }) => msg === "command") };
  }

  return { time, timeTool };
}

function printTimeline(words, events, total) {
  console.error(`\n${words.join(" ")}: ${total.toFixed(1)} s`);
  const [{ time: start }] = events;
  for (const { time, milliseconds, command, task } of events) {
    if (milliseconds === undefined) continue;
    console.error(time - milliseconds - start, time - start, command ?? `[${task.label}]`);
  }
}
