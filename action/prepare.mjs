// The first step of action.yml. It checks the inputs, puts the command on PATH, and names the files of the later steps.
// It runs before the build, so it uses nothing but Node.
import { createHash, randomBytes } from "node:crypto";
import { appendFileSync, existsSync, mkdirSync, mkdtempSync, realpathSync, symlinkSync } from "node:fs";
import { delimiter, join, relative, resolve } from "node:path";

const COMMANDS = ["rehearse", "upgrade", "rollback", "setup"];

const { env } = process;

function fail(message) {
  console.log(`::error::${message}`);
  process.exit(2);
}

function inputOf(name) {
  return env[`INPUT_${name.toUpperCase().replaceAll("-", "_")}`] ?? "";
}

function checkInputs() {
  if (env.RUNNER_OS === "Windows") fail("On Windows, upgrade-stack needs WSL. Use a Linux or macOS runner.");
  if (!COMMANDS.includes(inputOf("command"))) fail(`The input "command" must be one of ${COMMANDS.join(", ")}.`);
  for (const name of ["install", "comment", "upload-backup"]) {
    if (!["true", "false"].includes(inputOf(name))) fail(`The input "${name}" must be true or false.`);
  }
  if (inputOf("command") === "rollback" && !/^\d+$/.test(inputOf("run-id"))) {
    fail('A rollback needs the input "run-id": the number in the address of the workflow run that upgraded.');
  }
}

/** A secret that is not defined reaches a step as an empty variable. */
function warnOfMissingToken() {
  if (env.PULUMI_ACCESS_TOKEN !== "") return;
  console.log(
    "::warning::PULUMI_ACCESS_TOKEN is empty. Dependabot's runs get Dependabot secrets, not Actions secrets.",
  );
}

/** The folder on PATH holds this one command, so that none of the tool's dependencies displaces the project's. */
function putCommandOnPath(folder) {
  const bin = join(folder, "bin");
  mkdirSync(bin);
  symlinkSync(resolve(env.GITHUB_ACTION_PATH, "dist/bin/upgrade-stack.js"), join(bin, "upgrade-stack"));
  appendFileSync(env.GITHUB_PATH, `${bin}\n`);
}

/** Identifies the project and its stacks, so that a rollback finds their backup and a rehearsal its own comment. */
function subjectOfStep() {
  const project = relative(realpathSync(env.GITHUB_WORKSPACE), process.cwd());
  const stacks = inputOf("stack").split(/[\s,]+/);
  const subject = JSON.stringify([project, stacks.filter(Boolean).sort()]);
  return createHash("sha256").update(subject).digest("hex").slice(0, 12);
}

/** A rollback starts from an empty folder, so that it can only undo a run that it has fetched. */
function runsFolder(folder) {
  const isChosenByUser = env.UPGRADE_STACK_RUNS_DIR && inputOf("command") !== "rollback";
  return isChosenByUser ? resolve(env.UPGRADE_STACK_RUNS_DIR) : join(folder, "runs");
}

checkInputs();
warnOfMissingToken();
const folder = mkdtempSync(join(env.RUNNER_TEMP, "upgrade-stack-"));
putCommandOnPath(folder);

const isUpgrade = inputOf("command") === "upgrade";
const uploads = isUpgrade && inputOf("upload-backup") === "true";
if (isUpgrade && !uploads) {
  console.log('::notice::No backup is uploaded. To roll back later, keep the folder in the output "runs-dir".');
}
const subject = subjectOfStep();
const outputs = {
  subject,
  uploads,
  comments: inputOf("command") === "rehearse" && inputOf("comment") === "true",
  // An artifact's name must be unique within a workflow run, whose jobs can be run again.
  artifact: `upgrade-stack-${subject}-${randomBytes(4).toString("hex")}`,
  report: join(folder, "report.md"),
  "runs-dir": runsFolder(folder),
  "has-pulumi": env.PATH.split(delimiter).some((each) => existsSync(join(each, "pulumi"))),
};
for (const [name, value] of Object.entries(outputs)) appendFileSync(env.GITHUB_OUTPUT, `${name}=${value}\n`);
