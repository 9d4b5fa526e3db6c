// Plays one case: deploys it, makes the twins, upgrades one, and gives the verdict.
import { differencesAfter } from "./compare.mjs";
import { unlisted } from "./differences.mjs";
import { schemaOf } from "./program.mjs";
import { FOUND } from "./scenes.mjs";

const UPGRADE = ["--provider", "acme", "--to", "2.0.0", "--yes", "--accept-drift", "--json"];
const STOPPED = ["blocked", "rolled-back", "failed"];
const COMMANDS = ["up", "refresh", "destroy"];

/** Returns the tool's `status` and `report`, the `differences` between the twins, and perhaps a `fault`. */
export async function play(bench, plan, bin) {
  await deploy(bench, plan);
  await changeSinceDeployment(bench, plan);
  const old = twinOf(bench, "old");

  const report = await upgrade(bench, bin, plan.flags);
  const { status } = report;
  const hasWritten = bench.journal().some(({ refused }) => !refused);
  if (hasWritten) return { status, report, differences: [], fault: "wrote to the cloud" };

  const judge = status === "upgraded" ? judgePass : judgeStop;
  return { status, report, ...(await judge(bench, plan, old, report)) };
}

async function deploy(bench, plan) {
  await bench.reset(plan);
  bench.setRules(plan.rules);
  bench.setSchemas([
    { versions: "1", schema: schemaOf({ defaultBackups: plan.defaults[1] }) },
    { versions: "2", schema: schemaOf({ defaultBackups: plan.defaults[2], droppedOutputs: plan.droppedFromSchema }) },
  ]);
  for (const [id, properties] of Object.entries(FOUND)) bench.cloud.add(id, properties);
  bench.project.write("index.js", plan.deployedSource);
  await bench.commit("Deploy");
  await pulumi(bench, ["up"], { check: true });
}

async function changeSinceDeployment(bench, plan) {
  bench.project.write("index.js", plan.editedSource);
  if (plan.isEditCommitted) await bench.commit("Edit");

  // The cloud knows an imported resource only by its id.
  const resources = await bench.resources();
  const idOf = (name) => resources.find(({ urn }) => urn.endsWith(`::${name}`))?.id ?? name;
  for (const { name, values } of plan.drift) bench.cloud.drift(idOf(name), values);
  for (const name of plan.gone) bench.cloud.vanish(idOf(name));
  bench.clearCalls();
}

async function upgrade({ project }, bin, flags) {
  const { stdout, stderr } = await project.run(process.execPath, bin, ...UPGRADE, ...flags, { check: false });
  if (!stdout.startsWith("{")) throw new Error(`The tool gave no report.\n${stdout}${stderr}`);
  return JSON.parse(stdout);
}

function pulumi({ project }, words, options) {
  return project.run("pulumi", ...words, "--yes", "--skip-preview", "--non-interactive", options);
}

/**
 * Destroys all but the protected resources and what they need, since running into one would stop the command at a point
 * that depends on timing. The oldest CLI's `--exclude-protected` fails where one of them is on an explicit provider.
 */
function destroy(bench, resources) {
  const spared = new Set();
  // A state lists each resource after those that it needs.
  for (const { urn, protect, parent, provider, deletedWith, dependencies = [] } of resources.toReversed()) {
    if (!protect && !spared.has(urn)) continue;
    const providerUrn = provider?.slice(0, provider.lastIndexOf("::"));
    for (const needed of [urn, parent, providerUrn, deletedWith, ...dependencies]) spared.add(needed);
  }
  if (spared.size === 0) return pulumi(bench, ["destroy"], { check: false });
  const targets = resources.filter(({ urn }) => !spared.has(urn)).map(({ urn }) => `--target=${urn}`);
  return targets.length > 0 ? pulumi(bench, ["destroy", ...targets], { check: false }) : { code: 0 };
}

/** Saves things as they are now. The function that it returns runs that copy's next command, and tells what it did. */
function twinOf(bench, name) {
  bench.save(name);
  return async (command) => {
    bench.restore(name);
    bench.clearCalls();
    const before = await bench.resources();
    const running = command === "destroy" ? destroy(bench, before) : pulumi(bench, [command], { check: false });
    const { code, stdout, stderr } = await running;
    const failure = code === 0 ? undefined : stdout + stderr;
    // Some cases have a resource that cannot be read. Any other failure would leave nothing to compare with.
    if (failure && name === "old" && command !== "refresh") throw new Error(`The old ${command} failed.\n${failure}`);
    bench.save(name);
    return { failure, journal: bench.journal(), before, resources: await bench.resources() };
  };
}

async function judgePass(bench, plan, old, report) {
  if (bench.project.installedVersion("@pulumi/acme") !== "2.0.0") return { differences: [], fault: "not upgraded" };
  const upgraded = twinOf(bench, "new");
  const seen = {};
  for (const command of COMMANDS) seen[command] = [await old(command), await upgraded(command)];

  const { outputsRead, outputsToKeep } = plan;
  const context = { outputsRead, outputsToKeep, refreshedOnOld: seen.refresh[0].resources };
  const differences = COMMANDS.flatMap((command) => differencesAfter(command, ...seen[command], context));
  const harms = unlisted(differences, report);
  return harms.length > 0 ? { differences: harms, fault: "harmful pass" } : { differences };
}

async function judgeStop(bench, plan, old, { status }) {
  if (!STOPPED.includes(status) && status !== "inconclusive") return { differences: [], fault: "not upgraded" };
  bench.bumpByHand(plan);
  const bumped = twinOf(bench, "new");
  for (const command of COMMANDS) {
    const context = { outputsRead: plan.outputsRead };
    const differences = differencesAfter(command, await old(command), await bumped(command), context);
    // One difference is reason enough to have stopped, so the other commands are spared.
    if (differences.length > 0) return { differences };
  }
  if (STOPPED.includes(status)) return { differences: [], fault: "false alarm" };
  return { differences: [], fault: plan.canBeSettled ? "needlessly inconclusive" : undefined };
}
