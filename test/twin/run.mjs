// npm run twin -- --seeds FROM-TO [--jobs N] [--cli-version oldest|newest] [--bin PATH_TO_BUILT_CLI] [--verbose]
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { parseArgs } from "node:util";
import { builtCli } from "../support/environment.mjs";
import { cliOfVersion, NEWEST_CLI, OLDEST_CLI } from "../support/toolchain/pulumi.mjs";
import { openBench } from "./bench.mjs";
import { caseOf } from "./cases.mjs";
import { play } from "./play.mjs";

const CLI_VERSIONS = { oldest: OLDEST_CLI, newest: NEWEST_CLI };

function refuse(message) {
  console.error(message);
  process.exit(2);
}

/** Reads seeds and ranges of them, such as `1-20,35`. */
function seedsIn(text) {
  return text.split(",").flatMap((range) => {
    const [, from, to = from] = range.match(/^(\d+)(?:-(\d+))?$/) ?? [];
    if (!from || Number(to) < Number(from)) refuse(`"${range}" is neither a seed nor a range such as 1-20.`);
    return Array.from({ length: to - from + 1 }, (_, index) => Number(from) + index);
  });
}

function readArguments() {
  const text = (value) => ({ type: "string", default: value });
  const options = { seeds: text("1-20"), jobs: text("2"), "cli-version": text("oldest"), bin: text(builtCli) };
  const { values } = parseArgs({ options: { ...options, verbose: { type: "boolean" } } });
  const cliVersion = CLI_VERSIONS[values["cli-version"]];
  if (!cliVersion) refuse("--cli-version takes oldest or newest.");
  if (!/^[1-9]\d*$/.test(values.jobs)) refuse("--jobs takes a whole number above zero.");
  if (!existsSync(values.bin)) refuse(`${values.bin} is missing. Run \`npm run build\`, or name a build with --bin.`);
  return { ...values, seeds: seedsIn(values.seeds), jobs: Number(values.jobs), cliVersion, bin: resolve(values.bin) };
}

function outcomeOf({ plan, status, fault }) {
  if (fault) return `FAULT, ${fault} (${status})`;
  // The twins differ, so this is no false alarm. But a notice might have done, so it is worth a look.
  if (status !== "upgraded" && !plan.isRisky) return `${status}, though meant to be harmless`;
  return status;
}

const section = (title, lines) => [`${title}:`, ...lines.map((line) => line.replace(/^/gm, "  "))].join("\n");

function showDifference({ command, urn, what, isSerious }) {
  return `${isSerious ? "serious" : "minor"}, in ${command}, ${urn?.split("::").at(-1) ?? "the stack"}: ${what}`;
}

function detailsOf({ plan, report, differences = [], error }) {
  const deployed = plan.deployedSource.split("\n");
  const edited = plan.editedSource.split("\n");
  const removed = deployed.filter((line) => !edited.includes(line)).map((line) => `- ${line}`);
  const added = edited.filter((line) => !deployed.includes(line)).map((line) => `+ ${line}`);
  const { reason, anomalies = [], pendingChanges = [], notices = [] } = report?.stacks[0] ?? {};
  const asJson = (entries) => entries.filter(Boolean).map((entry) => JSON.stringify(entry));
  return [
    section("Deployed", [plan.deployedSource.trimEnd()]),
    section(plan.isEditCommitted ? "Committed edit" : "Uncommitted edit", [...removed, ...added]),
    section("Rules", asJson(plan.rules)),
    section("Report", asJson([reason, report?.error, ...anomalies, ...pendingChanges, ...notices])),
    error ? section("Error", [error.stack]) : section("Differences", differences.map(showDifference)),
  ];
}

function show(result, verbose) {
  const { seed, labels } = result.plan;
  const story = `${labels.behaviour}; ${labels.place}; edit: ${labels.edit}; drift: ${labels.drift}`;
  console.log(`seed ${seed}: ${outcomeOf(result)}: ${story}`);
  if (verbose || result.fault) console.log(detailsOf(result).join("\n").replace(/^/gm, "    "));
}

function summarise(results) {
  const outcomes = results.map(outcomeOf);
  console.log(`\n${results.length} seeds:`);
  for (const outcome of [...new Set(outcomes)].sort()) {
    console.log(`  ${outcomes.filter((each) => each === outcome).length} ${outcome}`);
  }
  const faulty = results.filter(({ fault }) => fault).map(({ plan }) => plan.seed);
  faulty.sort((one, other) => one - other);
  console.log(faulty.length > 0 ? `To replay the faults: npm run twin -- --seeds ${faulty}` : "No faults.");
}

const { seeds: waiting, jobs, cliVersion, bin, verbose } = readArguments();
const cliFolder = await cliOfVersion(cliVersion);
const results = [];

async function work() {
  const bench = await openBench(cliFolder);
  try {
    while (waiting.length > 0) {
      const plan = caseOf(waiting.shift());
      const broken = (error) => ({ status: "no verdict", fault: "the case broke off", error });
      const result = { plan, ...(await play(bench, plan, bin).catch(broken)) };
      results.push(result);
      show(result, verbose);
    }
  } finally {
    await bench.close();
  }
}

await Promise.all(Array.from({ length: jobs }, work));
summarise(results);
process.exitCode = results.some(({ fault }) => fault) ? 1 : 0;
