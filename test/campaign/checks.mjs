// What must hold when the tool has nothing more to ask of the user. Each check returns what it has found wrong.
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { digest, modes } from "../support/files.mjs";
import { processesOf } from "./processes.mjs";
import { CANARY, WRITERS_MARK } from "./setups.mjs";

const [MARK] = Object.keys(WRITERS_MARK.set);

/** Each stack's decrypted resources and each file's hash and mode, by name, and the stacks that hold another writer's work. */
export async function contentsOf(fixture) {
  const parts = digest(fixture.dir, [fixture.dir], [".upgrade-stack"]);
  for (const [path, mode] of Object.entries(modes(fixture.dir, [".upgrade-stack"])))
    parts[`the mode of ${path}`] = mode;
  const marked = [];
  for (const stack of fixture.stacks) {
    const { resources, pending_operations } = (await fixture.state(stack)).deployment;
    if (resources.some(({ outputs }) => outputs?.[MARK])) marked.push(stack);
    // A colleague's refresh also drops the empty lists of `propertyDependencies`.
    const varying = ["modified", MARK, "propertyDependencies", ...(fixture.outputsChange ? ["outputs"] : [])];
    parts[`the state of ${stack}`] = JSON.parse(
      JSON.stringify({ resources, pending_operations }, (key, value) => (varying.includes(key) ? undefined : value)),
    );
  }
  return { parts, marked };
}

/** `outcome` is what the tool has claimed. `written` are the stacks that a colleague has written. */
export async function checkContents(fixture, outcome, written) {
  const { parts, marked } = await contentsOf(fixture);
  const expected = fixture.expected[outcome].parts;
  const names = Object.keys({ ...parts, ...expected });
  return [
    ...names
      .filter((name) => !isDeepStrictEqual(parts[name], expected[name]))
      .map((name) => `not as ${outcome}: ${name} ${firstDifference(parts[name], expected[name])}`),
    ...[...written]
      .filter((stack) => !marked.includes(stack))
      .map((stack) => `the colleague's write to ${stack} is lost`),
    ...fixture.writes().map((write) => `the cloud was written: ${JSON.stringify(write)}`),
  ];
}

function firstDifference(...values) {
  const [found, expected] = values.map((value) => JSON.stringify(value) ?? "nothing");
  const start = Math.max([...found].findIndex((character, index) => character !== expected[index]) - 30, 0);
  return `has ${found.slice(start, start + 120)} for ${expected.slice(start, start + 120)}`;
}

export function checkCanary(fixture, output) {
  const forms = [CANARY, Buffer.from(CANARY).toString("base64").replace(/=+$/, "")];
  return forms
    .flatMap((form) => [...fixture.filesContaining(form), ...(output.includes(form) ? ["the output"] : [])])
    .map((place) => `the canary is in clear in ${place}`);
}

const namesIn = (folder, options) => (existsSync(folder) ? readdirSync(folder, options) : []);

/** Node's cache of compiled code outlives every program on purpose. */
const isKept = (name) => name === "node-compile-cache";

export function checkLeftovers(fixture) {
  const runs = join(fixture.dir, ".upgrade-stack");
  const isFinished = (run) =>
    existsSync(join(runs, run, "run.json")) && fixture.readJson(join(runs, run, "run.json")).outcome !== "unfinished";
  const inProject = namesIn(fixture.dir, { recursive: true });
  return [
    ...processesOf(fixture).map(({ command }) => `the process ${command}`),
    ...namesIn(fixture.tmp).flatMap((name) => (isKept(name) ? [] : `${name} in the temporary folder`)),
    ...inProject.filter((path) => /(^|\/)\.upgrade-stack\.[^/]*$/.test(path)),
    ...namesIn(runs).flatMap((run) => (run === ".gitignore" || isFinished(run) ? [] : `the unfinished run ${run}`)),
    ...namesIn(join(fixture.backend, ".pulumi", "locks"), { recursive: true })
      .filter((path) => path.includes(".json"))
      .map((path) => `Pulumi's lock ${path}`),
  ].map((what) => `left behind: ${what}`);
}
