// What an undeployed edit hides from a preview must still be put to the target.
import { expect, test } from "vitest";
import { commitAll } from "../../support/git.mjs";
import { ONE_HOP, TO_2 } from "../../support/reports.mjs";
import { NEWEST_CLI, OLDEST_CLI, sandbox } from "../../support/sandbox.mjs";
import { IGNORE_PACKAGES, outcomeOf } from "./outcome.js";

const CLUSTER = [
  { name: "cluster", method: ["Create", "Update"], set: { endpoint: "east.example" } },
  { name: "cluster", unknown: "endpoint" },
];

const withCluster = (tag, rest) =>
  `const cluster = new acme.Widget("cluster", { tag: "${tag}", endpoint: undefined }); ${rest}`;

test.each([OLDEST_CLI, NEWEST_CLI])(
  "on CLI %s, a tag edit hides neither a provider's resources, nor those made in apply, nor a value",
  async (cli) => {
    const rest = `
      const provider = new acme.Provider("inner", { host: cluster.endpoint });
      new acme.Widget("behind", { size: 1 }, { provider });
      cluster.endpoint.apply(() => { new acme.Widget("applied", { size: 1 }); });
      new acme.Widget("record", { target: cluster.endpoint });
      exports.endpoint = cluster.endpoint;`;
    const box = await sandbox({ cli, providers: ONE_HOP, program: withCluster("old", rest), rules: CLUSTER });
    box.setProgram(withCluster("new", rest));

    box.setRules([
      ...CLUSTER,
      { versions: "2.0.0", name: ["behind", "applied"], replace: "size" },
      {
        versions: "2.0.0",
        name: "record",
        method: "Check",
        when: { path: "inputs.target", equals: "east.example" },
        set: { "inputs.target": "east.example." },
      },
    ]);
    expect(await outcomeOf(box, ...TO_2, "--dry-run")).toMatchObject({
      code: 7,
      anomalies: ["replace applied size", "replace behind size", "update record target"],
    });

    box.setRules(CLUSTER);
    expect(await outcomeOf(box, ...TO_2, "--yes")).toMatchObject({
      status: "upgraded",
      pending: expect.arrayContaining(["update cluster tag"]),
    });
  },
);

test("an output that the target spells differently is seen through the edit, and is said to come with the refresh", async () => {
  const rest = `new acme.Widget("record", { target: cluster.endpoint }); exports.endpoint = cluster.endpoint;`;
  const box = await sandbox({ providers: ONE_HOP, program: withCluster("old", rest), rules: CLUSTER });
  box.setRules([...CLUSTER, { versions: "2.0.0", name: "cluster", set: { endpoint: "EAST.example" } }]);
  const expected = ["output fixture-dev endpoint", "update record target"];

  const plain = await outcomeOf(box, ...TO_2, "--dry-run");
  expect(plain.anomalies).toEqual(expected);
  expect(plain.stack.anomalies.map(({ refreshOnly }) => refreshOnly)).toEqual([true, true]);

  box.setProgram(withCluster("new", rest));
  expect((await outcomeOf(box, ...TO_2, "--dry-run")).anomalies).toEqual(expected);
});

test("what waits for a resource that is yet to be created is judged in the deployed commit, or not at all", async () => {
  const program = (name) => `
    const network = new acme.Widget("${name}", { size: 1 });
    network.id.apply(() => { new acme.Widget("db", { size: 1 }); });`;
  const box = await sandbox({ providers: ONE_HOP, program: program("network"), files: IGNORE_PACKAGES });
  box.setRules([{ versions: "2.0.0", name: "db", replace: "size" }]);
  box.setProgram(program("renamed"));

  expect(await outcomeOf(box, ...TO_2, "--yes")).toMatchObject({
    code: 11,
    anomalies: ["hidden db", "hidden network"],
  });

  box.setProgram(program("network"));
  await commitAll(box.dir);
  box.setProgram(program("renamed"));
  expect(await outcomeOf(box, ...TO_2, "--yes")).toMatchObject({
    code: 7,
    anomalies: ["replace db size"],
    notices: ["baseline"],
  });
});

test("a resource that no preview reaches cannot be judged until that is allowed, and one that is removed need not be", async () => {
  const program = (more) => `
    new acme.Widget("web", { size: 1 }); ${more}
    if (!pulumi.runtime.isDryRun()) new acme.Widget("late", { size: 1 });`;
  const box = await sandbox({
    providers: ONE_HOP,
    program: program(`new acme.Widget("retired", {});`),
    files: IGNORE_PACKAGES,
    deploy: false,
  });
  await commitAll(box.dir);
  await box.up();
  box.setProgram(program(`new acme.Widget("added", {});`));

  expect(await outcomeOf(box, ...TO_2, "--dry-run")).toMatchObject({ code: 11, anomalies: ["hidden late"] });
  expect((await outcomeOf(box, ...TO_2, "--yes", "--allow", "It is read by hand.")).status).toBe("upgraded");
});
