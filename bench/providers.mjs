// YAML programs on real Terraform providers behind the real bridge: a clean hop on Google, and one that needs cures on tls.
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { parse } from "yaml";
import { deployStacks } from "../test/support/project.mjs";
import { addPackage, addYamlProject, emptyBridgedSandbox, googleSandbox } from "../test/support/yaml-sandbox.mjs";
import { inRounds, printRow } from "./measure.mjs";
import { compareOneHop, PREVIEW, ROUNDS, startingPoint, UP, untuned, withCleanup } from "./procedures.mjs";

const SIZES = [10, 100];

export async function benchProviders() {
  for (const size of SIZES) await withCleanup((cleanup) => benchGoogle(size, cleanup));
  for (const size of SIZES) await withCleanup((cleanup) => benchCures(size, cleanup));
}

/** Each timing is of a first run, for which no schema and no SDK has been kept yet. */
const forgetEarlierRuns =
  ({ home }) =>
  () =>
    rmSync(join(home, "upgrade-stack"), { recursive: true, force: true });

/** `pulumi package add` leaves the old version's file, which the YAML host would go on using. */
async function bumpPackage(project, provider, version) {
  rmSync(join(project.dir, "sdks"), { recursive: true });
  await addPackage(project, provider, version);
}

async function benchGoogle(size, cleanup) {
  const template = (index) => ({
    type: "google:ComputeInstanceTemplate",
    properties: {
      name: `worker-${index}`,
      machineType: "e2-small",
      disks: [{ sourceImage: "projects/debian-cloud/global/images/debian-11" }],
      networkInterfaces: [{ network: "default" }],
    },
  });
  const resources = Object.fromEntries(Array.from({ length: size }, (_, index) => [`worker${index}`, template(index)]));
  const box = untuned(await googleSandbox({ version: "5.42.0", resources, passphrase: true, cleanup }));
  const upgrade = { provider: "google", to: "6.4.0", bump: () => bumpPackage(box, "google", "6.4.0") };
  await compareOneHop(`the real Google provider, ${size} resources`, box, box, {
    ...upgrade,
    prepare: forgetEarlierRuns(box),
  });
}

/** Copies of the test's five certificates and keys, of which three need their state respelled and their source edited. */
function certificates(count) {
  const text = readFileSync(new URL("../test/providers/programs/tls.yaml", import.meta.url), "utf8");
  const names = Object.keys(parse(text).resources);
  const name = new RegExp(`(?<=^  |\\$\\{)(${names.join("|")})\\b`, "gm");
  const copies = Array.from({ length: count / names.length }, (_, index) => parse(text.replace(name, `$1${index}`)));
  return { resources: Object.assign({}, ...copies.map(({ resources }) => resources)) };
}

async function benchCures(size, cleanup) {
  const box = untuned(await emptyBridgedSandbox("tls", { passphrase: true, cleanup }));
  const project = addYamlProject(box, { program: certificates(size) });
  await addPackage(project, "tls", "3.1.0");
  await deployStacks(project, {});
  const { time, timeTool } = await startingPoint(box, project);
  const words = ["--provider", "tls", "--to", "4.0.6", "--rewrite", "--yes"];

  // The person is granted the right edits to the source and the state at no cost. They are taken from a run of the tool.
  let cured;
  await time(async () => {
    await project.cli(...words);
    cured = { source: project.read("Pulumi.yaml"), state: await project.rawState() };
  });
  async function cureByHand() {
    await bumpPackage(project, "tls", "4.0.6");
    await project.pulumi(...PREVIEW, { check: false });
    project.write("Pulumi.yaml", cured.source);
    await project.pulumi(...PREVIEW, { check: false });
    await project.state();
    await project.importState(cured.state);
    await project.pulumi(...PREVIEW, "--expect-no-changes");
    await project.pulumi(...UP);
  }
  const { tool, hand } = await inRounds(ROUNDS, {
    tool: () => timeTool(words, "upgraded", forgetEarlierRuns(box)),
    hand: () => time(cureByHand),
  });
  printRow(`cures on the real tls provider, ${size} resources`, { values: tool, against: hand });
}
