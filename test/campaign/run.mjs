// npm run campaign -- [--from SEED] [--count N] [--jobs N] [--verbose], or with seeds, to replay those and show them.
import { spawnSync } from "node:child_process";
import { parseArgs } from "node:util";
import { playAll } from "./campaign.mjs";

// A private namespace lets any user mount the disks that are to be filled, and takes them away at the end.
if (!process.env.CAMPAIGN_HAS_NAMESPACE) {
  const env = { ...process.env, CAMPAIGN_HAS_NAMESPACE: "true" };
  const words = ["--map-root-user", "--mount", ...process.argv];
  const { status, error } = spawnSync("unshare", words, { env, stdio: "inherit" });
  if (error) console.error("The campaign needs Linux, with `unshare` on PATH.");
  process.exit(status ?? 1);
}

const text = (value) => ({ type: "string", default: value });
const { values, positionals } = parseArgs({
  options: { from: text("1"), count: text("20"), jobs: text("3"), verbose: { type: "boolean" } },
  allowPositionals: true,
});
const [from, count, jobs, ...named] = [values.from, values.count, values.jobs, ...positionals].map((word) => {
  if (/^[1-9]\d*$/.test(word)) return Number(word);
  console.error(`"${word}" is not a whole number above zero.`);
  return process.exit(2);
});
const seeds = named.length > 0 ? named : Array.from({ length: count }, (_, index) => from + index);

function show({ seed, setup, injected, outcome, findings, transcript }) {
  const verdict = findings.length > 0 ? "FAILED" : outcome;
  console.log(`seed ${seed}: ${setup}, ${injected.join(" then ") || "no fault in time"}: ${verdict}`);
  const isWanted = values.verbose || named.length > 0 || findings.length > 0;
  const details = [...(isWanted ? transcript : []), ...findings.map((finding) => `! ${finding}`)];
  if (details.length > 0) console.log(details.join("\n").replace(/^/gm, "    "));
}

function tally(title, names) {
  const counts = [...new Set(names)].sort().map((name) => `${name} ${names.filter((each) => each === name).length}`);
  console.log(`${title}: ${counts.join(", ")}`);
}

const results = await playAll(seeds, { jobs, onResult: show });
const struck = results.filter(({ injected }) => injected.length > 0);
const failed = results.filter(({ findings }) => findings.length > 0).map(({ seed }) => seed);

console.log(`\n${struck.length} of ${results.length} cases met their fault before the run had ended.`);
tally(
  "Set-ups",
  struck.map(({ setup }) => setup),
);
tally(
  "First faults",
  struck.map(({ injected }) => injected[0]),
);
tally(
  "Second faults",
  struck.flatMap(({ injected }) => injected.slice(1)),
);
tally(
  "Outcomes",
  struck.map(({ outcome }) => outcome),
);
console.log(failed.length > 0 ? `To replay the failures: npm run campaign -- ${failed.join(" ")}` : "None failed.");
process.exitCode = failed.length > 0 ? 1 : 0;
