// The library, `rollback`, `status --check` and a fleet's pass, each against what a person would type.
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { checkout, createEnvironment } from "../test/support/environment.mjs";
import { deployFleet, releaseAcme, widgetProgram } from "../test/support/fleet.mjs";
import { EXAMPLE } from "../test/support/gcp-example.mjs";
import { openProject } from "../test/support/project.mjs";
import { cliOfVersion, NEWEST_CLI } from "../test/support/toolchain/pulumi.mjs";
import { firewalls, ONE_HOP, openGcpProject, upgradeWords } from "./gcp-project.mjs";
import { inRounds, printRow } from "./measure.mjs";
import { PREVIEW, ROUNDS, SIZES, startingPoint, UP, untuned, withCleanup } from "./procedures.mjs";

const FLEET_SIZES = [2, 8];

const LIBRARY_CALL = `
  const { upgradeProject } = await import("${pathToFileURL(join(checkout, "dist", "index.js"))}");
  const { status } = await upgradeProject({ targets: [{ provider: "gcp", to: "${ONE_HOP[0]}" }] });
  if (status !== "upgraded") throw new Error(status);`;

export async function benchCommands() {
  await withCleanup(async (cleanup) => {
    const gcp = await openGcpProject(cleanup);
    for (const size of SIZES) await compareOnOneStack(gcp, size);
  });
  for (const size of FLEET_SIZES) await withCleanup((cleanup) => compareFleet(size, cleanup));
}

async function compareOnOneStack({ project, deploy, upgradeByHand }, size) {
  const { time, timeTool } = await deploy(firewalls(size));
  const upgrade = () => project.cli(...upgradeWords(ONE_HOP, "--yes"));
  const oldState = await project.rawState();
  const oldFiles = ["package.json", "package-lock.json"].map((name) => [
    `${EXAMPLE}/${name}`,
    project.read(`${EXAMPLE}/${name}`),
  ]);
  async function rollBackByHand() {
    await project.importState(oldState);
    for (const [path, text] of oldFiles) project.write(path, text);
    await project.run("npm", "install", { cwd: EXAMPLE });
    await project.pulumi("preview", "--expect-no-changes");
  }
  async function checkByHand() {
    await project.run("npm", "ls", "@pulumi/gcp", { cwd: EXAMPLE });
    await project.rawState();
  }

  const times = await inRounds(ROUNDS, {
    library: () => time(() => project.run(process.execPath, "--input-type=module", "-e", LIBRARY_CALL)),
    upgradeByHand: () => time(() => upgradeByHand(ONE_HOP)),
    rollback: () => timeTool(["rollback", "--yes"], "rolled-back", upgrade),
    rollBackByHand: () => time(rollBackByHand, upgrade),
    status: () => timeTool(["status", "--check"], ({ code }) => code === 0),
    checkByHand: () => time(checkByHand),
  });
  printRow(`the library, one hop, ${size} resources`, { values: times.library, against: times.upgradeByHand });
  printRow(`rollback, ${size} resources`, { values: times.rollback, against: times.rollBackByHand });
  printRow(`status --check, ${size} resources`, { values: times.status, against: times.checkByHand });
}

async function compareFleet(size, cleanup) {
  const environment = untuned(await createEnvironment(await cliOfVersion(NEWEST_CLI)));
  cleanup(() => environment.close());
  for (const version of ["1.0.0", "2.0.0"]) releaseAcme(environment, version);
  const definition = { stacks: ["dev"], program: widgetProgram("site") };
  const definitions = Array.from({ length: size }, (_, index) => [`app${index}`, definition]);
  const projects = await deployFleet(environment, "fleet", Object.fromEntries(definitions));
  const fleet = openProject(environment, "fleet");
  fleet.write("fleet.yaml", { formatVersion: 1, upgrades: [{ provider: "acme", to: "2.0.0" }] });
  const { time, timeTool } = await startingPoint(environment, fleet, ["fleet", "backend"]);

  const { tool, hand } = await inRounds(ROUNDS, {
    tool: () => timeTool(["fleet", "upgrade", "--yes"], "upgraded"),
    hand: () =>
      time(async () => {
        for (const project of Object.values(projects)) {
          await project.run("npm", "install", "@pulumi/acme@2.0.0");
          await project.pulumi(...PREVIEW);
          await project.pulumi(...UP);
        }
      }),
  });
  printRow(`a fleet's pass, ${size} projects`, { values: tool, against: hand });
}
