// Whole upgrades of a TypeScript program, against the procedure of Pulumi's migration guides done by hand.
import { firewalls, ONE_HOP, openGcpProject, SOURCE, TWO_HOPS, upgradeWords } from "./gcp-project.mjs";
import { inRounds, printRow } from "./measure.mjs";
import { PREVIEW, ROUNDS, withCleanup } from "./procedures.mjs";

const RESOURCES = 100;

/** gcp 7 has no `automatic`. */
const OLD_SECRET = 'new gcp.secretmanager.Secret("key", { secretId: "key", replication: { automatic: true } });\n';

export function benchUpgrades() {
  return withCleanup(async (cleanup) => {
    const gcp = await openGcpProject(cleanup);
    await compareBlocked(gcp);
    await compareClean(gcp);
  });
}

async function compareBlocked({ project, deploy, install }) {
  const { time, timeTool } = await deploy(firewalls(RESOURCES - 1) + OLD_SECRET);
  const hasCompileError = ({ stdout }) => /error TS\d+/.test(stdout);
  const { tool, hand } = await inRounds(ROUNDS, {
    tool: () => timeTool(upgradeWords(ONE_HOP, "--dry-run"), (result) => result.code === 7 && hasCompileError(result)),
    hand: () =>
      time(async () => {
        await install(ONE_HOP[0]);
        const preview = await project.pulumi(...PREVIEW, { check: false });
        if (!hasCompileError(preview)) throw new Error(preview.stdout);
      }),
  });
  printRow("a dry run that a compile error blocks", { values: tool, against: hand, target: 1.2 });
}

async function compareClean({ project, deploy, install, upgradeByHand }) {
  const { time, timeTool } = await deploy(firewalls(RESOURCES));
  const dryRun = (versions, prepare) => () => timeTool(upgradeWords(versions, "--dry-run"), "rehearsed", prepare);
  const realRun = (versions, prepare) => () => timeTool(upgradeWords(versions, "--yes"), "upgraded", prepare);
  const saveSourceAgain = () => project.write(SOURCE, firewalls(RESOURCES));
  const editSource = () => project.write(SOURCE, firewalls(RESOURCES, "443"));

  const times = await inRounds(ROUNDS, {
    dryOne: dryRun(ONE_HOP),
    previewByHand: () => time(() => install(ONE_HOP[0]).then(() => project.pulumi(...PREVIEW))),
    dryNewer: dryRun(ONE_HOP, saveSourceAgain),
    realOne: realRun(ONE_HOP),
    oneByHand: () => time(() => upgradeByHand(ONE_HOP)),
    realNewer: realRun(ONE_HOP, saveSourceAgain),
    realEdited: realRun(ONE_HOP, editSource),
    dryTwo: dryRun(TWO_HOPS),
    twoByHand: () => time(() => upgradeByHand(TWO_HOPS)),
    realTwo: realRun(TWO_HOPS),
  });
  const rows = [
    ["a clean dry run of one hop", times.dryOne, times.previewByHand, 1.2],
    ["the same, with a source file newer than the deployment", times.dryNewer, times.previewByHand, 1.2],
    ["a real run of one hop", times.realOne, times.oneByHand, 1.1],
    ["the same, with a source file newer than the deployment", times.realNewer, times.oneByHand, 1.1],
    ["the same, with an undeployed edit", times.realEdited, times.oneByHand],
    ["a dry run of two hops", times.dryTwo, times.twoByHand, 0.4],
    ["a real run of two hops", times.realTwo, times.twoByHand, 0.65],
  ];
  for (const [measure, values, against, target] of rows) printRow(measure, { values, against, target });
}
