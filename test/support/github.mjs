// A stand-in for GitHub Actions. It runs the steps of action.yml, and of a workflow that uses it, in a sandbox.
import { cpSync, existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";
import picomatch from "picomatch";
import { parse } from "yaml";
import { checkout } from "./environment.mjs";
import { holds, interpolate, interpolateAll } from "./stand-ins/actions-expressions.mjs";
import { writeLauncher } from "./stand-ins/control.mjs";

export const RECIPE = join(checkout, "examples", "github-actions", "upgrade-stack.yml");

const REPOSITORY = "my-org/infrastructure";
const SERVER = "https://github.invalid";
const PULL_REQUEST = { number: 7, html_url: `${SERVER}/${REPOSITORY}/pull/7`, user: { login: "renovate[bot]" } };

const readYaml = (file) => parse(readFileSync(file, "utf8"));
const linesOf = (file) => readFileSync(file, "utf8").split("\n").filter(Boolean);

/** `box` is a sandbox with a project, whose folder is the checkout. `actionPath` is where the action has been fetched. */
export function gitHubFor(box, { isPrivate = true, actionPath = checkout } = {}) {
  const folder = mkdtempSync(join(box.root, "github-"));
  const commentsFile = join(folder, "comments.json");
  const comments = () => JSON.parse(readFileSync(commentsFile, "utf8"));
  const artifactsOf = (runId) => join(folder, "artifacts", runId);
  writeFileSync(commentsFile, "[]");
  writeLauncher(join(box.bin, "gh"), "gh.cjs", commentsFile);
  let lastRunId = 100;

  /** Runs steps as one job of a new workflow run. */
  async function runSteps(steps, options) {
    const { event, workflow = "upgrade-stack.yml", job = "job", workspace = box.dir, condition } = options;
    const runId = String(++lastRunId);
    const temp = mkdtempSync(join(folder, "temp-"));
    const context = {
      github: {
        event_name: event,
        event: { repository: { private: isPrivate }, pull_request: event === "pull_request" ? PULL_REQUEST : null },
        token: "workflow-token",
      },
      inputs: options.inputs ?? {},
      matrix: options.matrix ?? null,
      secrets: options.secrets ?? box.env,
      env: options.env ?? {},
    };
    if (!holds(condition, context)) return { skipped: true };
    const variables = {
      GITHUB_JOB: job,
      GITHUB_REPOSITORY: REPOSITORY,
      GITHUB_RUN_ID: runId,
      GITHUB_SERVER_URL: SERVER,
      GITHUB_STEP_SUMMARY: join(temp, "summary.md"),
      GITHUB_WORKFLOW_REF: `${REPOSITORY}/.github/workflows/${workflow}@refs/heads/main`,
      GITHUB_WORKSPACE: workspace,
      RUNNER_OS: "Linux",
      RUNNER_TEMP: temp,
    };
    writeFileSync(variables.GITHUB_STEP_SUMMARY, "");
    const runner = new JobRunner(box, { actionPath, artifactsOf, variables });
    const { code, steps: results } = await runner.runSteps(steps, context);
    const summary = readFileSync(variables.GITHUB_STEP_SUMMARY, "utf8");
    return { code, runId, log: runner.log, ran: runner.ran, summary, outputs: results.action?.outputs };
  }

  return {
    comments,
    addComment: (author, body) => writeFileSync(commentsFile, JSON.stringify([...comments(), { author, body }])),
    artifacts: (runId) => (existsSync(artifactsOf(runId)) ? readdirSync(artifactsOf(runId)) : []),

    runAction(inputs, options = {}) {
      const event = (inputs.command ?? "rehearse") === "rehearse" ? "pull_request" : "push";
      return runSteps([{ id: "action", uses: "OWNER/upgrade-stack@COMMIT", with: inputs }], { event, ...options });
    },

    runJob(job, { file = RECIPE, ...options }) {
      const { env, jobs } = readYaml(file);
      const { steps, if: condition } = jobs[job];
      return runSteps(steps, { ...options, job, condition, env: { ...env, ...options.env } });
    },
  };
}

class JobRunner {
  log = "";
  /** The names of the steps that were not skipped. */
  ran = [];

  constructor(box, { actionPath, artifactsOf, variables }) {
    Object.assign(this, { box, actionPath, artifactsOf, variables, path: box.env.PATH });
  }

  /** `code` is that of the first step that has failed. */
  async runSteps(steps, outerContext) {
    const results = {};
    let code = 0;
    for (const step of steps) {
      const context = { ...outerContext, steps: results, hasFailed: code !== 0 };
      context.env = { ...context.env, ...interpolateAll(step.env, context) };
      if (!holds(step.if, context)) {
        results[step.id] = { outcome: "skipped" };
        continue;
      }
      if (step.name) this.ran.push(step.name);
      const result = step.run ? await this.#runScript(step, context) : await this.#use(step, context);
      results[step.id] = { outcome: result.code === 0 ? "success" : "failure", outputs: result.outputs };
      code ||= result.code;
    }
    return { code, steps: results };
  }

  async #runScript(step, context) {
    const files = mkdtempSync(join(this.variables.RUNNER_TEMP, "step-"));
    const [script, output, path] = ["script.sh", "output", "path"].map((name) => join(files, name));
    writeFileSync(script, interpolate(step.run, context));
    for (const file of [output, path]) writeFileSync(file, "");
    const env = { ...this.variables, ...context.env, GITHUB_OUTPUT: output, GITHUB_PATH: path, PATH: this.path };
    const cwd = resolve(env.GITHUB_WORKSPACE, interpolate(step["working-directory"] ?? ".", context));
    const bash = ["--noprofile", "--norc", "-e", "-o", "pipefail", script];
    const { code, stdout, stderr } = await this.box.spawn("bash", bash, { cwd, env }).result;
    this.log += stdout + stderr;
    this.path = [...linesOf(path).reverse(), this.path].join(delimiter);
    return { code: code ?? 1, outputs: Object.fromEntries(linesOf(output).map((line) => line.split(/=(.*)/, 2))) };
  }

  #use(step, context) {
    const [action] = step.uses.split("@");
    const inputs = interpolateAll(step.with, context);
    if (action.endsWith("/upgrade-stack")) return this.#runComposite(inputs, context);
    if (action === "actions/upload-artifact") return this.#upload(inputs);
    if (action === "actions/download-artifact") return this.#download(inputs);
    // The sandbox has the checkout and Pulumi already.
    if (["actions/checkout", "pulumi/actions"].includes(action)) return { code: 0 };
    throw new Error(`There is no stand-in for ${action}.`);
  }

  /** A composite action sees its own inputs and steps, and no secrets. */
  async #runComposite(given, { github, matrix, env }) {
    const action = readYaml(join(this.actionPath, "action.yml"));
    const unknown = Object.keys(given).find((name) => !action.inputs[name]);
    if (unknown) throw new Error(`The action has no input "${unknown}".`);
    const inputs = {};
    for (const [name, input] of Object.entries(action.inputs)) {
      inputs[name] = given[name] ?? interpolate(input.default ?? "", { github });
    }
    const context = { github, matrix, inputs, env: { ...env, GITHUB_ACTION_PATH: this.actionPath } };
    const { code, steps } = await this.runSteps(action.runs.steps, context);
    const outputs = Object.entries(action.outputs).map(([name, { value }]) => [name, interpolate(value, { steps })]);
    return { code, outputs: Object.fromEntries(outputs) };
  }

  #upload({ name, path }) {
    if (!existsSync(path)) return { code: 0 };
    const artifact = join(this.artifactsOf(this.variables.GITHUB_RUN_ID), name);
    if (existsSync(artifact)) return { code: 1 };
    cpSync(path, artifact, { recursive: true });
    return { code: 0 };
  }

  #download({ "run-id": runId, pattern, path }) {
    const artifacts = this.artifactsOf(runId);
    mkdirSync(artifacts, { recursive: true });
    for (const name of readdirSync(artifacts)) {
      if (picomatch.isMatch(name, pattern)) cpSync(join(artifacts, name), path, { recursive: true });
    }
    return { code: 0 };
  }
}
