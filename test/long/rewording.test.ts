// Rewording any message changes no behaviour: a build whose sentences all have other words must do just what the real one does.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { checkout } from "../support/environment.mjs";
import { sharedSandbox } from "../support/faults.mjs";
import { brief, schemaOf, TO_2 } from "../support/reports.mjs";
import { copyOfCli, reworded, withoutMarks } from "../support/rewording.mjs";
import { WIDGET } from "../support/sandbox.mjs";

const REAL_CLI = join(checkout, "dist", "cli", "main.js");
/** The only fields of a report that may hold our sentences. */
const PROSE_FIELDS = ["message", "hint", "reason", "advice"];
const RUN_OR_ROLLOUT_ID = /\b\d{8}-[\da-f]{6}(-[\da-f]{4})?\b/g;
const FLEET_FILE = `
formatVersion: 1
upgrades: [{ provider: acme, to: 2.0.0 }]
waves: [{ name: live, approval: true }]
`;
const PLACE = ["--cwd", "project"];
const UPGRADE = [...TO_2, "--stack", "dev", ...PLACE];
const [NUMBER, STRING] = [{ type: "number" }, { type: "string" }];

let rewordedCli;
const box = sharedSandbox(
  {
    // The dependency fixes the order in which Pulumi reports the two resources.
    program: `
      const db = new acme.Widget("db", { size: 2, key: pulumi.secret("correct-horse-battery") });
      new acme.Widget("web", { size: 1, host: "a" }, { dependsOn: [db] });`,
    files: { "fleet.yaml": FLEET_FILE },
  },
  async ({ root, write, rawState }) => {
    rewordedCli = copyOfCli(join(root, "reworded"), reworded);
    write("state.json", await rawState());
  },
);

/** Runs one build from the folder above the project. The outcome has nothing that differs from one run to the next. */
async function run(cli, ...words) {
  const { code, stdout, stderr } = await box.run(process.execPath, cli, ...words, "--json", {
    cwd: "..",
    check: false,
  });
  const printed = stdout.replace(RUN_OR_ROLLOUT_ID, "ID");
  expect(printed, stderr).toMatch(/^\{/);
  const unmarkProse = (key, value) => (PROSE_FIELDS.includes(key) ? withoutMarks(value) : value);
  return {
    hasMarks: printed !== withoutMarks(printed),
    outcome: { code, report: JSON.parse(printed, unmarkProse), commands: printed.match(/`[^`]+`/g) ?? [] },
  };
}

/** Each build has a list of results. Returns the outcomes, which must be the same for both. */
function expectSame(real, other) {
  expect(other.map(({ outcome }) => outcome)).toEqual(real.map(({ outcome }) => outcome));
  expect([real, other].map((results) => results.at(-1).hasMarks)).toEqual([false, true]);
  return real.map(({ outcome }) => outcome);
}

async function compareReading(scenario) {
  return expectSame(...(await Promise.all([scenario(REAL_CLI), scenario(rewordedCli)])));
}

/** A scenario that writes is played by one build after the other, each from the same start. */
async function compareWriting(scenario) {
  const real = await scenario(REAL_CLI);
  box.load("start");
  return expectSame(real, await scenario(rewordedCli));
}

test("a blocked dry run has the same advice and commands, in its Markdown too", async () => {
  box.setSchemas([
    { versions: "1.0.0", schema: schemaOf({ [WIDGET]: { size: NUMBER, key: STRING, host: STRING } }) },
    { versions: "2.0.0", schema: schemaOf({ [WIDGET]: { size: NUMBER, key: STRING, hostName: STRING } }) },
  ]);
  onTestFinished(() => box.setSchemas([]));
  box.setRules([
    { versions: "2.0.0", name: "web", replace: "host" },
    { versions: "2.0.0", name: "db", update: "size" },
  ]);

  const [{ code, report, commands }] = await compareReading(async (cli) => {
    const file = join(box.root, cli === REAL_CLI ? "real.md" : "reworded.md");
    const { hasMarks, outcome } = await run(cli, ...UPGRADE, "--dry-run", "--markdown", file);
    return [{ hasMarks, outcome: { ...outcome, markdown: withoutMarks(readFileSync(file, "utf8")) } }];
  });

  expect([code, brief(report.stacks[0].anomalies)]).toEqual([7, ["replace web host", "update db size"]]);
  expect(commands).toContain('`ignoreChanges: [\\"size\\"]`');
});

test("a secret that a refresh exposes gets the same command, with the user's flags", async () => {
  box.setRules([{ versions: "2.0.0", name: "db", reveal: { key: "password" } }]);

  const [{ code, report, commands }] = await compareReading(async (cli) => [await run(cli, ...UPGRADE, "--dry-run")]);

  expect([code, brief(report.stacks[0].anomalies)]).toEqual([7, ["secret-exposed db password"]]);
  expect(commands).toContain("`pulumi up --stack dev --cwd project`");
});

test("a hop that fails has the same remedies and diagnosis", async () => {
  box.setRules([{ versions: "2.0.0", name: "web", fail: "expected an object" }]);

  const [{ code, report }] = await compareReading(async (cli) => [await run(cli, ...UPGRADE, "--dry-run")]);

  expect([code, brief(report.stacks[0].anomalies)]).toEqual([7, ["error web"]]);
});

test("a real run has the same report, and its rollback is refused alike once the state has changed", async () => {
  const [upgraded, refused] = await compareWriting(async (cli) => {
    const upgrade = await run(cli, ...UPGRADE, "--yes");
    await box.editState(({ resources }) => resources.pop());
    return [upgrade, await run(cli, "rollback", "--yes", ...PLACE)];
  });

  expect([upgraded.report.status, refused.report.error.code]).toEqual(["upgraded", "rollback-refused"]);
  expect(refused.commands).toContainEqual(expect.stringContaining("--allow-downgrade"));
});

test("a fleet awaits approval alike", async () => {
  const [{ report, commands }] = await compareWriting(async (cli) => [
    await run(cli, "fleet", "upgrade", "--yes", ...PLACE),
  ]);

  expect(report.status).toBe("awaiting-approval");
  expect(commands).toContain("`upgrade-stack fleet approve live --cwd project`");
});

const offlinePath = (cli, provider) =>
  run(cli, "path", "--state", "state.json", "--provider", provider, "--to", "2.0.0", ...PLACE);

test("an offline path is the same, and so is the refusal of a mistyped provider", async () => {
  const [found, refused] = await compareReading(async (cli) => [
    await offlinePath(cli, "acme"),
    await offlinePath(cli, "acne"),
  ]);

  expect([found.report.stacks[0].hops.length, refused.report.error.code]).toEqual([1, "usage"]);
});

test("the comparison catches code that branches on a message", async () => {
  const branching = 'new UpgradeError(message.includes("has no provider") ? "usage" : "internal",';
  const withFault = (text) => text.replace('new UpgradeError("usage",', branching);
  const faulty = copyOfCli(join(box.root, "faulty"), withFault);
  const faultyReworded = copyOfCli(join(box.root, "faulty-reworded"), (text, path) => reworded(withFault(text), path));

  const [before, after] = [await offlinePath(faulty, "acne"), await offlinePath(faultyReworded, "acne")];

  expect([before.outcome.report.error.code, after.outcome.report.error.code]).toEqual(["usage", "internal"]);
});
