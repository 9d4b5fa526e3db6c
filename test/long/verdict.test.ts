import { expect, test } from "vitest";
import { commitAll } from "../support/git.mjs";
import { brief, ONE_HOP, planText, schemaOf, TO_2 } from "../support/reports.mjs";
import { providerVersions, resourceNamed, sandbox, WIDGET } from "../support/sandbox.mjs";

async function outcomeOf(box, ...words) {
  const { code, json, stdout, stderr } = await box.cli("--json", ...words);
  expect(json, stderr).toBeDefined();
  return { code, stdout, ...json, ...json.stacks[0] };
}

test("an undeployed edit explains its own leaf and value, secret or not, and nothing else", async () => {
  const program = (value) => `
    new acme.Widget("leaf", { rules: [{ note: "${value}", cidr: "10/8" }] });
    new acme.Widget("value", { tier: "${value}" });
    new acme.Widget("secret", { key: pulumi.secret("${value}-key") });
    new acme.Widget("clock", { at: String(process.hrtime.bigint()) });`;
  const box = await sandbox({ providers: ONE_HOP, program: program("deployed") });
  box.setProgram(program("edited"));
  const onTarget = { versions: "2.0.0", method: "Check" };
  box.setRules([
    { ...onTarget, name: "leaf", set: { "inputs.rules.0.cidr": "0/0" } },
    { ...onTarget, name: "value", set: { "inputs.tier": "free" } },
    { ...onTarget, name: "secret", set: { "inputs.key": "reset-key" }, secret: "inputs.key" },
  ]);

  const harmful = await outcomeOf(box, ...TO_2, "--dry-run");

  expect([harmful.code, Object.fromEntries(harmful.anomalies.map((each) => [brief([each]), each.values]))]).toEqual([
    7,
    {
      "update leaf rules[0].cidr": [{ path: "rules[0].cidr", before: "10/8", after: "0/0" }],
      "update value tier": [{ path: "tier", before: "deployed", after: "free" }],
      "update secret key": [{ path: "key", before: "[secret]", after: "[secret]" }],
    },
  ]);
  expect(harmful.stdout).not.toContain("-key");
  expect(box.filesContaining("reset-key")).toEqual([]);

  box.setRules([]);
  const { status, pendingChanges, notices } = await outcomeOf(box, ...TO_2, "--yes");
  expect([status, brief(pendingChanges), brief(notices)]).toEqual([
    "upgraded",
    ["update clock at", "update leaf rules[0].note", "update secret key", "update value tier"],
    ["not-checked clock"],
  ]);
});

test("neither a committed bump nor an `up` that failed half way excuses a replacement", async () => {
  const box = await sandbox({
    files: { ".gitignore": "node_modules\n" },
    program: `
      const first = new acme.Widget("first", { size: 1 });
      new acme.Widget("second", { size: 1 }, { dependsOn: [first] });`,
  });
  await box.run("npm", "install", "@pulumi/acme@2.0.0");
  await commitAll(box.dir);
  const replacing = [{ versions: ">=2.0.0", name: "second", replace: "size" }];
  const expectBlocked = async (...words) => {
    box.setRules(replacing);
    const { code, anomalies } = await outcomeOf(box, "--dry-run", ...words);
    expect([code, brief(anomalies)]).toEqual([7, ["replace second size"]]);
  };

  await expectBlocked("--baseline", "HEAD");

  box.setRules([{ versions: "2.0.0", name: "second", method: "Check", fail: "not today" }]);
  await box.pulumi("up", "--yes", "--skip-preview", { check: false });
  expect(providerVersions(await box.state(), "acme").sort()).toEqual(["1.0.0", "2.0.0"]);
  box.setRules([]);
  expect((await box.cli("status", "--check")).code).toBe(7);
  await expectBlocked();
  await expectBlocked("--provider", "acme", "--to", "3.0.0");

  box.setRules([]);
  expect((await outcomeOf(box, "--yes")).status).toBe("upgraded");
  expect(providerVersions(await box.state(), "acme")).toEqual(["2.0.0"]);
  expect((await box.cli("status", "--check")).code).toBe(0);
});

test("what only the copy's folder causes is no change, and excuses none", async () => {
  const box = await sandbox({
    providers: ONE_HOP,
    program: `
      const chart = new acme.Widget("chart", { path: __dirname + "/chart", hidden: pulumi.secret(process.cwd()) });
      new acme.Widget("user", { release: chart.id, line: pulumi.interpolate\`helm lint \${chart.path}\` });
      exports.folder = __dirname;`,
  });

  const clean = await outcomeOf(box, ...TO_2, "--dry-run");
  expect([clean.status, clean.pendingChanges, clean.anomalies], clean.stdout).toEqual(["rehearsed", [], []]);

  box.setRules([{ versions: "2.0.0", name: "chart", replace: "path" }]);
  for (const more of [["--dry-run"], ["--yes", "--preview-in-place"]]) {
    const { code, anomalies, stdout } = await outcomeOf(box, ...TO_2, ...more);
    expect([code, brief(anomalies)]).toEqual([7, expect.arrayContaining(["replace chart path"])]);
    expect(stdout).not.toContain("upgrade-stack-scratch");
  }
});

test("a protected resource that the target would replace is a replacement, which can be allowed", async () => {
  const box = await sandbox({
    providers: ONE_HOP,
    program: `new acme.Widget("db", { size: 1 }, { protect: true });`,
    rules: [{ versions: "2.0.0", replace: "size" }],
  });

  const { code, anomalies } = await outcomeOf(box, ...TO_2, "--dry-run");
  expect([code, brief(anomalies)]).toEqual([7, ["replace db size"]]);

  box.write(
    "upgrade-stack.yaml",
    planText({ allowances: [{ id: "db", reason: "Planned.", ...anomalies[0].allowance }] }),
  );
  const allowed = await outcomeOf(box, ...TO_2, "--yes");
  expect([allowed.status, brief(allowed.pendingChanges)], allowed.stdout).toEqual(["upgraded", ["replace db size"]]);
  expect(resourceNamed(await box.state(), "db").protect).toBe(true);
});

test("a refresh that loses or exposes a secret blocks, and one that shows what was in clear does not", async () => {
  const box = await sandbox({
    providers: ONE_HOP,
    config: { "acme:region": "us-east-1" },
    program: `new acme.Widget("web", { env: pulumi.secret({ region: "us-east-1", token: "hunter2-hunter2" }) });`,
    rules: [{ method: "Create", set: { keys: ["key-one", "key-two"] }, secret: ["keys.0", "keys.1"] }],
  });
  const anomaliesWith = async (effect) => {
    box.setRules([{ versions: "2.0.0", ...effect }]);
    return brief((await outcomeOf(box, ...TO_2, "--dry-run")).anomalies);
  };

  expect(await anomaliesWith({ set: { region: "us-east-1" } })).toEqual([]);
  expect(await anomaliesWith({ reveal: { "env.token": "__inputs.token" } })).toEqual([
    "secret-exposed web __inputs.token",
  ]);
  expect(await anomaliesWith({ unwrap: "keys" })).toEqual(["output-lost web keys[1]"]);
});

test("a failure is reported as it first was, with no repair that did not help", async () => {
  const box = await sandbox({
    providers: ONE_HOP,
    program: `
      const web = new acme.Widget("web", { size: 1, status: undefined });
      for (const name of ["a", "b", "c"]) new acme.Widget(name, { size: 1 });
      web.status.apply(({ address }) => { if (address === undefined) throw "there is no address"; });`,
    rules: [{ method: "Create", set: { status: { address: "10.0.0.1" } } }],
    // This invites a repair, which breaks the hop.
    schemas: [{ schema: schemaOf({ [WIDGET]: { size: { type: "string" } } }) }],
  });
  const breaks = {
    versions: "2.0.0",
    method: "Read",
    when: { path: "size", is: "string" },
    fail: "broken by the repair",
  };
  const failureWith = async (rule, ...words) => {
    box.setRules([breaks, { versions: "2.0.0", ...rule }]);
    box.clearCalls();
    const outcome = await outcomeOf(box, ...TO_2, "--dry-run", ...words);
    const patches = outcome.hops.flatMap((hop) => hop.patches.map(({ id }) => id));
    return { ...outcome, patches, reads: box.calls({ method: "Read", version: "2.0.0", name: "web" }).length };
  };

  expect(await failureWith({ rename: { "status.address": "status.ip" } })).toMatchObject({
    code: 7,
    anomalies: [{ kind: "error", message: expect.stringContaining("there is no address") }],
    patches: [],
    reads: 1,
  });
  expect(await failureWith({ method: "Check", name: "b", fail: "the first error" })).toMatchObject({
    anomalies: [{ message: expect.stringContaining("the first error") }],
    patches: [],
    reads: 2,
  });

  const operations = [{ set: { path: "legacy", in: "outputs", value: true } }];
  box.write(
    "upgrade-stack.yaml",
    planText({ patches: [{ id: "mark", at: "2.0.0", reason: "Why.", types: [WIDGET], operations }] }),
  );
  const crash = { method: "Read", name: "b", crash: "panic: nil map" };
  const crashed = await failureWith(crash, "--no-repair");
  expect([crashed.code, brief(crashed.anomalies)]).toEqual([7, ["error b"]]);
  expect(crashed.anomalies[0].message).toMatch(/panic: nil map.*mark, to .*b/s);
  expect((await failureWith({ ...crash, times: 1 })).status).toBe("rehearsed");
});
