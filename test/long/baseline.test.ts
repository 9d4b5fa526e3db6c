import { expect, test } from "vitest";
import { brief, ONE_HOP, TO_2 } from "../support/reports.mjs";
import { NEWEST_CLI, OLDEST_CLI, sandbox } from "../support/sandbox.mjs";

test("a program that needs the new SDK takes its baseline from a commit, found or named", async () => {
  const box = await sandbox({ providers: ONE_HOP, files: { ".gitignore": "node_modules\n" } });
  const git = (...words) => box.run("git", "-c", "user.name=Test", "-c", "user.email=test@example.com", ...words);
  box.setProgram(`new acme.Widget("web", { size: 2 });`);
  await git("init");
  await git("add", ".");
  await git("commit", "-m", "An edit that is not deployed");
  await box.run("npm", "install", "@pulumi/acme@2.0.0");
  box.setProgram(`if (acme.version === "1.0.0") throw "needs the new SDK"; new acme.Widget("web", { size: 2 });`);
  const before = box.digest();

  const found = await box.cli("--dry-run", "--json");
  expect([found.json.status, found.json.targets, brief(found.json.stacks[0].notices)]).toEqual([
    "rehearsed",
    [{ provider: "acme", to: "2.0.0" }],
    ["baseline"],
  ]);

  const mistyped = await box.cli("--dry-run", "--baseline", "nowhere", "--json");
  expect([mistyped.code, mistyped.json.error.message]).toEqual([
    2,
    expect.stringContaining('"nowhere" is not a commit'),
  ]);

  const { code, json } = await box.cli("--dry-run", "--baseline", "HEAD", "--json");
  expect([code, json.status, json.files]).toEqual([0, "rehearsed", []]);
  expect(json.stacks[0].pendingChanges).toMatchObject([{ kind: "update", paths: ["size"], because: "baseline" }]);
  const inFleet = await box.cli("fleet", "upgrade", ...TO_2, "--dry-run", "--baseline", "HEAD", "--json");
  expect([inFleet.json.status, inFleet.json.stacks[0].pendingChanges]).toEqual([
    "rehearsed",
    json.stacks[0].pendingChanges,
  ]);
  expect(box.digest()).toEqual(before);

  await box.run("rm", "-rf", ".git");
  const unsure = await box.cli("--dry-run", "--json");
  expect([unsure.code, unsure.json.status]).toEqual([11, "inconclusive"]);
  expect(unsure.json.stacks[0].reason).toContain("--baseline GIT_REF");
});

test.each([OLDEST_CLI, NEWEST_CLI])(
  "on CLI %s a changed secret output is seen, and a provider's update is only a notice",
  async (cli) => {
    const box = await sandbox({
      cli,
      providers: ONE_HOP,
      program: `
      const provider = new acme.Provider("east", acme.version === "1.0.0" ? {} : { retries: "3" });
      new acme.Widget("web", { size: 1 }, { provider });
      exports.changing = pulumi.secret("key of " + acme.version);
      exports.steady = pulumi.secret("always the same");`,
    });

    const { code, json } = await box.cli(...TO_2, "--dry-run", "--json");

    expect([code, brief(json.stacks[0].anomalies)]).toEqual([7, ["output fixture-dev changing"]]);
    expect(brief(json.stacks[0].notices)).toEqual(["provider east"]);
  },
);

test("a preview whose events are lost is a failure, never a pass", async () => {
  const box = await sandbox({ providers: ONE_HOP });
  const real = (await box.run("sh", "-c", "command -v pulumi")).stdout.trim();
  box.write(`${box.bin}/pulumi`, `#!/bin/sh\ncase " $* " in *" preview "*) exit 0;; esac\nexec "${real}" "$@"\n`);
  await box.run("chmod", "+x", `${box.bin}/pulumi`);

  const { code, json } = await box.cli(...TO_2, "--yes", "--json");

  expect([code, json.status, json.error.message]).toEqual([
    1,
    "failed",
    expect.stringContaining("without its summary"),
  ]);
});

test("--preview-in-place leaves any stack's preview to the real backend, whose changes are the pending ones", async () => {
  const program = (size) => `new acme.Widget("edited", { size: ${size} }); new acme.Widget("drifted", { size: 1 });`;
  const box = await sandbox({ providers: ONE_HOP, program: program(1) });
  box.setProgram(program(2));
  box.cloud.drift("drifted", { size: 9 });
  box.setRules([{ versions: "2.0.0", backend: "rehearsal", method: "Check", fail: "only the real backend will do" }]);

  const { json } = await box.cli(...TO_2, "--yes", "--preview-in-place", "--accept-drift", "--json");

  expect([json.status, brief(json.stacks[0].pendingChanges)]).toEqual([
    "upgraded",
    ["update drifted size", "update edited size"],
  ]);
});

test("a change that only the rehearsal shows is not pending after a real run", async () => {
  const box = await sandbox({ providers: ONE_HOP });
  box.setRules([{ backend: "rehearsal", update: "size" }]);

  const { json } = await box.cli(...TO_2, "--yes", "--json");

  expect([json.status, json.stacks[0].pendingChanges]).toEqual(["upgraded", []]);
});

test("a program whose state migrations refuse a saved plan is previewed without one", async () => {
  const box = await sandbox({
    providers: ONE_HOP,
    program: `new acme.Widget("web", { size: 1 }); exports.key = pulumi.secret("always the same");`,
  });
  // A stand-in for CLI 3.261 and later, whose callbacks need an SDK that does not run on Node 20.
  const real = (await box.run("sh", "-c", "command -v pulumi")).stdout.trim();
  const refusal = "error: state migration for web cannot change state while generating an update plan";
  const shim = `#!/bin/sh\ncase " $* " in *" --save-plan"*) echo "${refusal}" >&2; exit 1;; esac\nexec "${real}" "$@"\n`;
  box.write(`${box.bin}/pulumi`, shim);
  await box.run("chmod", "+x", `${box.bin}/pulumi`);

  const { json } = await box.cli(...TO_2, "--yes", "--json");

  expect([json.status, json.stacks[0].notices]).toMatchObject([
    "upgraded",
    [{ kind: "not-checked", message: expect.stringContaining("secret stack outputs change: key") }],
  ]);
});
