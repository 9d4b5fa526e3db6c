// The whole plan on the target, against the whole plan on the old version.
import { expect, test } from "vitest";
import { commitAll } from "../../support/git.mjs";
import { ONE_HOP, TO_2 } from "../../support/reports.mjs";
import { NEWEST_CLI, OLDEST_CLI, sandbox } from "../../support/sandbox.mjs";
import { IGNORE_PACKAGES, outcomeOf } from "./outcome.js";

test.each([OLDEST_CLI, NEWEST_CLI])(
  "on CLI %s, a step that stays the same may not lose an option or a secret's mark",
  async (cli) => {
    const box = await sandbox({
      cli,
      providers: ONE_HOP,
      secrets: { password: "hunter2-hunter2", "acme:token": "token-of-the-provider" },
      program: `
      const isOld = acme.version === "1.0.0";
      const base = new acme.Widget("base", { size: 1 });
      const options = { protect: true, retainOnDelete: true, deletedWith: base, dependsOn: [base], ignoreChanges: ["size"] };
      new acme.Widget("guarded", { size: 1 }, isOld ? options : {});
      new acme.Widget("safer", { size: 1 }, isOld ? {} : { dependsOn: [base], additionalSecretOutputs: ["size"] });
      new acme.Widget("db", { password: new pulumi.Config().requireSecret("password") });`,
      rules: [
        { versions: "2.0.0", name: "db", method: "Check", reveal: { "inputs.password": "inputs.password" } },
        { versions: "2.0.0", method: "CheckConfig", copy: { "inputs.token": "inputs.login" } },
      ],
    });

    const { code, anomalies, notices, stdout } = await outcomeOf(box, ...TO_2, "--yes");

    expect([code, anomalies]).toEqual([
      7,
      [
        'option guarded protect dependencies["base"] retainOnDelete deletedWith ignoreChanges.size',
        "secret-exposed db password",
        "secret-exposed default_2_0_0 login",
      ],
    ]);
    expect(notices).toContain("recorded safer");
    expect(stdout).not.toMatch(/hunter2|token-of/);
  },
);

test("a pending create, update or replace excuses itself, and nothing that is different about it", async () => {
  const program = (value, more = "") => `
    for (const name of ["updated", "replaced", "ignored"]) new acme.Widget(name, { size: ${value} }); ${more}`;
  const always = [{ name: "replaced", forcesNew: "size" }];
  const box = await sandbox({ providers: ONE_HOP, program: program(1), rules: always });
  box.setProgram(
    program(2, `new acme.Widget("bucket", { name: "b-" + Math.random() }); new acme.Widget("queue", {});`),
  );
  const onTarget = { versions: "2.0.0" };
  box.setRules([
    ...always,
    { ...onTarget, name: ["bucket", "updated"], method: "Check", set: { "inputs.public": true } },
    { ...onTarget, name: "updated", unchanged: "public" },
    { ...onTarget, name: "queue", method: "Create", set: { public: true } },
    { ...onTarget, name: "replaced", deleteFirst: true },
    { ...onTarget, name: "ignored", unchanged: "size" },
  ]);

  expect((await outcomeOf(box, ...TO_2, "--dry-run")).anomalies).toEqual([
    "change-dropped ignored size",
    "create bucket public",
    "create queue public",
    "option replaced deleteBeforeReplace",
    "update updated public",
  ]);

  box.setRules(always);
  expect(await outcomeOf(box, ...TO_2, "--yes")).toMatchObject({
    status: "upgraded",
    pending: ["create bucket", "create queue", "replace replaced size", "update ignored size", "update updated size"],
  });
});

test("a rule that --allow writes holds the values that were seen", async () => {
  const box = await sandbox({
    providers: ONE_HOP,
    stacks: ["dev", "prod"],
    program: `for (const name of ["a", "b"]) new acme.Widget(name, { backupDays: pulumi.getStack() === "dev" ? 0 : 35 });`,
    rules: [{ versions: "2.0.0", method: "Check", set: { "inputs.backupDays": 1 } }],
  });

  expect((await outcomeOf(box, ...TO_2, "--dry-run", "--yes", "--allow", "A day is fine.")).status).toBe("rehearsed");
  expect(box.read("upgrade-stack.yaml")).toContain('{ path: "backupDays", before: 0, after: 1 }');
  expect((await outcomeOf(box, ...TO_2, "--dry-run", "--stack", "prod")).anomalies).toEqual([
    "update a backupDays",
    "update b backupDays",
  ]);
});

test("a whole resource as a stack output shows what `pulumi preview` shows", async () => {
  const box = await sandbox({
    providers: ONE_HOP,
    program: `
      const added = acme.version === "1.0.0" ? {} : { optional: undefined, labels: undefined };
      exports.web = new acme.Widget("web", { size: 1, key: pulumi.secret("the-key"), unset: undefined, ...added });
      exports.sealed = pulumi.secret(exports.web);`,
    rules: [{ versions: "2.0.0", set: { labels: {} } }],
  });

  expect(await outcomeOf(box, ...TO_2, "--yes")).toMatchObject({
    status: "upgraded",
    pending: [],
    notices: ["recorded fixture-dev", "recorded fixture-dev"],
  });
});

test("the baseline of a program that was edited for the target is the deployed commit", async () => {
  const box = await sandbox({ providers: ONE_HOP, files: IGNORE_PACKAGES, deploy: false });
  await commitAll(box.dir);
  await box.up();
  const head = (await box.run("git", "rev-parse", "HEAD")).stdout;
  box.setProgram(`if (acme.version === "1.0.0") throw "needs the new SDK"; new acme.Widget("web", { size: 1 });`);
  box.setRules([{ versions: "2.0.0", replace: "size" }]);

  const { code, anomalies, stack } = await outcomeOf(box, ...TO_2, "--dry-run");

  expect([code, anomalies]).toEqual([7, ["replace web size"]]);
  expect(stack.notices).toMatchObject([{ kind: "baseline", message: expect.stringContaining(head.slice(0, 12)) }]);
});

test("a value or a name that is a hash of the program's folder is no change, and hides none", async () => {
  const box = await sandbox({
    providers: ONE_HOP,
    program: `
      const hash = require("node:crypto").createHash("sha1").update(__dirname).digest("hex").slice(0, 8);
      const image = new acme.Widget(hash + "-image", { size: 1 });
      new acme.Widget("dynamic", { pickle: pulumi.secret(Buffer.from(__dirname).toString("base64")) });
      new acme.Widget("service", { image: image.id });`,
  });
  box.setRules([{ versions: "2.0.0", when: { path: "size", equals: 1 }, replace: "size" }]);
  expect((await outcomeOf(box, ...TO_2, "--dry-run")).anomalies).toContainEqual(
    expect.stringMatching(/^replace \w+-image size$/),
  );

  box.setRules([]);
  let rehearsed = await outcomeOf(box, ...TO_2, "--dry-run");
  expect(rehearsed).toMatchObject({ status: "rehearsed", pending: [] });
  rehearsed = await outcomeOf(box, ...TO_2, "--yes");
  expect(rehearsed).toMatchObject({ status: "upgraded", pending: [] });
});

test.each([
  ["between the first preview and the baseline", 1],
  ["after the rehearsal", 2],
])("a clock that turns %s is not the upgrade's doing", async (_, previews) => {
  // The clock shows 1 for the deployment, 2 for the first previews, and 3 from then on.
  const box = await sandbox({
    providers: ONE_HOP,
    program: `
      const fs = require("node:fs");
      const ticks = process.env.PULUMI_HOME + "/ticks";
      fs.appendFileSync(ticks, ".");
      const runs = fs.readFileSync(ticks).length - 1;
      new acme.Widget("web", { minute: runs === 0 ? 1 : runs <= ${previews} ? 2 : 3 });`,
  });

  expect(await outcomeOf(box, ...TO_2, "--yes")).toMatchObject({ status: "upgraded", pending: ["update web minute"] });
});

test("a file beside the repository is named with the flag that copies it", async () => {
  const box = await sandbox({
    providers: ONE_HOP,
    files: { ...IGNORE_PACKAGES, "../keys/deploy key.pub": "ssh-ed25519" },
    program: `new acme.Widget("web", { key: require("node:fs").readFileSync("../keys/deploy key.pub", "utf8") });`,
  });
  await commitAll(box.dir);

  const { error } = await outcomeOf(box, ...TO_2, "--dry-run");

  expect(error.message).toContain(`${box.root}/keys/deploy key.pub`);
  const [, file] = /--copy-include "(.*?)"/.exec(error.hint);
  expect((await outcomeOf(box, ...TO_2, "--dry-run", "--copy-include", file)).status).toBe("rehearsed");
});

test("a secret replacementTrigger, which the CLI cannot print, does not stop an upgrade", async () => {
  const box = await sandbox({
    cli: NEWEST_CLI,
    providers: ONE_HOP,
    program: `new acme.Widget("web", { size: 1 }, { replacementTrigger: pulumi.secret("a-trigger") });`,
  });
  const { status, stdout } = await outcomeOf(box, ...TO_2, "--yes");
  expect(status, stdout).toBe("upgraded");
});
