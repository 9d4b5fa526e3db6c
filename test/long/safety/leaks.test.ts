// Secrets that the state does not mark, and text that a CI runner would obey.
import { mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { sharedSandbox, UPGRADE } from "../../support/faults.mjs";
import { WIDGET } from "../../support/sandbox.mjs";

const CANARY = "canary-7d41e0b9";
const DRY_RUN = [...UPGRADE, "--dry-run", "--log-level", "debug"];
const properties = { size: { type: "number" }, password: { type: "string", secret: true } };

const box = sharedSandbox({
  program: `
    const [fs, os] = [require("node:fs"), require("node:os")];
    if (process.env.LEAVE) fs.writeFileSync(os.tmpdir() + "/kubeconfig", process.env.LEAVE);
    if (process.env.REPORT_TO) fs.writeFileSync(process.env.REPORT_TO, os.tmpdir());
    new acme.Widget("web", { size: 1, password: "stored-in" + "-clear" });`,
  files: {},
  schemas: [{ versions: "2.0.0", schema: { resources: { [WIDGET]: { inputProperties: properties, properties } } } }],
});

async function everythingShownBy(...words) {
  const markdown = join(box.root, "comment.md");
  const { json, stdout, stderr } = await box.cli("--markdown", markdown, ...words);
  return { json, shown: stdout + stderr + box.read(markdown) };
}

test("what a child leaves in its temporary folder is erased, and that folder's path is short", async () => {
  const [long, report] = [join(box.tmp, "job%2Fmain #1", "x".repeat(60)), join(box.root, "tmpdir")];
  mkdirSync(long, { recursive: true });

  const { json } = await box.cli(...DRY_RUN, { env: { TMPDIR: long, LEAVE: CANARY, REPORT_TO: report } });

  expect(json.status, json.error?.message).toBe("rehearsed");
  expect([box.exists(box.read(report)), readdirSync(long)]).toEqual([false, []]);
  expect(box.read(report).length).toBeLessThanOrEqual(80);
});

test.each([
  ["a default", { method: "Check", set: { "inputs.owner": `key ${CANARY}` } }],
  ["an error", { method: "Read", fail: `denied for ${CANARY}` }],
])("a credential from the environment is masked in %s", async (_, rule) => {
  box.setRules([{ versions: "2.0.0", ...rule }]);

  const { json, shown } = await everythingShownBy(...DRY_RUN, { env: { AWS_SECRET_ACCESS_KEY: CANARY } });

  expect([json.status, shown.includes(CANARY), shown.includes("[secret]")]).toEqual(["blocked", false, true]);
});

test("so is any variable of a fleet file", async () => {
  box.setRules([{ versions: "2.0.0", method: "Read", fail: `denied for ${CANARY}` }]);
  const environment = [{ variables: { ACME_LOGIN: { env: "THE_LOGIN" } } }];
  box.write("fleet.yaml", { formatVersion: 1, upgrades: [{ provider: "acme", to: "2.0.0" }], environment });

  const { stdout } = await box.cli("fleet", "upgrade", "--dry-run", "--json", { env: { THE_LOGIN: CANARY } });

  expect(stdout).toContain("denied for [secret]");
});

test.each([
  ["a change", { method: "Check", set: { "inputs.password": "newly-defaulted" } }],
  ["an error", { method: "Check", fail: "too weak: {{inputs.password}}" }],
])("a value that only the target's schema marks secret is masked in %s", async (_, rule) => {
  box.setRules([{ versions: "2.0.0", ...rule }]);

  const { json, shown } = await everythingShownBy(...DRY_RUN);

  expect(json.status).toBe("blocked");
  expect(shown).not.toMatch(/stored-in-clear|newly-defaulted/);
  expect(shown).toContain("[secret]");
});

test("and the allowance for such a change holds no value, and still works", async () => {
  box.setRules([{ versions: "2.0.0", method: "Check", set: { "inputs.password": "newly-defaulted" } }]);

  const { json } = await box.cli(...DRY_RUN, "--allow", "It is rotated.");

  expect(json.status).toBe("rehearsed");
  expect(box.read("upgrade-stack.yaml")).not.toMatch(/stored-in-clear|newly-defaulted/);
});

test.each([[["--json"]], [[]]])("no output with %j gives a CI runner a command", async (words) => {
  const fail = "no\n::stop-commands::x\n  ::error file=a::boom\nand ##[group]y ##vso[task.complete]";
  box.setRules([{ versions: "2.0.0", method: "Read", fail }]);

  const { stdout, stderr } = await box.cli(...UPGRADE.filter((word) => word !== "--json"), ...words);

  expect(stdout).toContain("stop-commands");
  expect(stdout + stderr).not.toMatch(/^\s*::|##(vso)?\[/m);
  if (words.length > 0) expect(JSON.parse(stdout).stacks[0].anomalies[0].message).toContain("##[group]y");
});

test("a stack config in UTF-16 is named, with the cause", async () => {
  const file = join(box.dir, "Pulumi.dev.yaml");
  writeFileSync(file, Buffer.from(`\ufeff${box.read(file)}`, "utf16le"));

  const { code, json } = await box.cli(...DRY_RUN);

  expect([code, json.error]).toMatchObject([
    2,
    { message: `${file}: not UTF-8 text`, hint: "Save the file as UTF-8." },
  ]);
});
