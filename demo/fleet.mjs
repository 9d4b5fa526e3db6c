// Rolls a provider out over six local stacks in two waves. One stack objects, and holds back only what depends on it.
import { mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import colors from "picocolors";
import { deployFleet, releaseAcme, widgetProgram } from "../test/support/fleet.mjs";
import { openProject } from "../test/support/project.mjs";
import { heading, perform } from "./stage.mjs";

const FLEET_FILE = `formatVersion: 1
name: shop
upgrades:
  - { provider: acme, to: latest }
waves:
  - { name: canary, stacks: [dev] }
  - { name: production, approval: true }
failureBudget: 1
`;

// Commands stay in this process group, so Ctrl-C reaches them.
const onScreen = { stdio: "inherit", detached: false };

async function demo(environment) {
  console.log(
    "The Pulumi CLI is real. The provider acme and its registry are stand-ins, so no cloud account is needed.\n" +
      "Everything happens in a temporary folder, on a local backend.",
  );
  const fleet = openProject(environment, "shop");
  async function show(expected, ...words) {
    console.log(colors.cyan(`$ upgrade-stack fleet ${words.join(" ")}`));
    const { code } = await fleet.cli("fleet", ...words, onScreen);
    if (code !== expected) throw new Error(`upgrade-stack exited with ${code}, not ${expected}.`);
  }

  heading("1. Deploy three projects on acme 1.0.0: web reads data, which reads network");
  const stacks = ["dev", "prod"];
  for (const version of ["1.0.0", "2.0.0"]) releaseAcme(environment, version);
  await deployFleet(environment, "shop", {
    network: { stacks, program: widgetProgram("subnet") },
    data: { stacks, program: widgetProgram("database", { reads: "network" }) },
    web: { stacks, program: widgetProgram("site", { reads: "data" }) },
  });
  environment.setRules([{ versions: "2", stack: "prod", name: "database", replace: "size" }]);
  environment.clearCalls();
  fleet.write("fleet.yaml", FLEET_FILE);
  console.log(`${colors.cyan("$ cat fleet.yaml")}\n${FLEET_FILE}`);
  await show(0, "status");

  heading("2. Upgrade the canaries, up to the approval");
  await show(0, "upgrade", "--yes");

  heading("3. Approve production, where acme 2.0.0 would replace the database");
  const page = join(mkdtempSync(join(tmpdir(), "fleet-report-")), "fleet.html");
  await show(0, "approve", "production");
  await show(7, "upgrade", "--yes", "--html", page);
  console.log(`\nCreates, updates and deletes on the way: ${environment.writes().length}. The report is in ${page}`);
}

await perform(demo);
