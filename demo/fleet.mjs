// Proposes a provider's upgrade for three projects, and after the merges moves their six stacks in two waves.
import { mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import colors from "picocolors";
import { deployFleet, releaseAcme, widgetProgram } from "../test/support/fleet.mjs";
import { pushToForge } from "../test/support/forge.mjs";
import { GIT_ENV } from "../test/support/git.mjs";
import { openProject } from "../test/support/project.mjs";
import { heading, perform } from "./stage.mjs";

const FLEET_FILE = `formatVersion: 1
name: shop
propose: true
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
    "The Pulumi CLI is real. The provider acme, its registry and gh are stand-ins, so no account is needed.\n" +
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
  environment.clearCalls();
  fleet.write("fleet.yaml", FLEET_FILE);
  fleet.write(".gitignore", "node_modules\n");
  Object.assign(environment.env, GIT_ENV);
  const forge = await pushToForge(environment, fleet.dir);
  console.log(`${colors.cyan("$ cat fleet.yaml")}\n${FLEET_FILE}`);
  await show(0, "status");

  heading("2. Rehearse every stack, and open a pull request for each project");
  await show(0, "upgrade", "--yes");

  heading("3. Merge them, and upgrade the canaries, up to the approval");
  await forge.mergeAll();
  await show(0, "upgrade", "--yes");

  heading("4. Approve production, where acme 2.0.0 would by now replace the database");
  environment.setRules([{ versions: "2", stack: "prod", name: "database", replace: "size" }]);
  const page = join(mkdtempSync(join(tmpdir(), "fleet-report-")), "fleet.html");
  await show(0, "approve", "production");
  await show(7, "upgrade", "--yes", "--html", page);
  console.log(`\nCreates, updates and deletes on the way: ${environment.writes().length}. The report is in ${page}`);
}

await perform(demo);
