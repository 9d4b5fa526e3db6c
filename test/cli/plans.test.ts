import { expect, test } from "vitest";
import { offline, PLAN } from "./offline.js";

test("plans list counts the shipped rules and the project's", async () => {
  const { code, stdout } = await offline().cli("plans", "list");
  expect(code).toBe(0);
  expect(stdout).toMatch(/^gcp /m);
  expect(stdout).toMatch(/^acme +any +1 +1 +2 +0 +0 +0 +0$/m);
});

test("plans list --provider gives the rules, with escapes as text", async () => {
  const { cli } = offline({ "upgrade-stack.yaml": PLAN.replace("It is gone.", '"Gone\\e[2J"') });
  const { stdout } = await cli("plans", "list", "--provider", "@pulumi/acme");
  expect(stdout).toMatch(/far-off +4\.0\.0\n +Gone\\u001b\[2J/);
  expect(stdout).not.toContain("gcp");
});

test("plans check passes a plan with a BOM and CRLF", async () => {
  const { cli } = offline({ "mine.yaml": `\uFEFF${PLAN.replaceAll("\n", "\r\n")}` });
  expect(await cli("plans", "check", "mine.yaml")).toMatchObject({
    code: 0,
    stdout: "1 file, 4 rules, 1 example: 0 problems.\n",
  });
});

test("plans check lists the problems of every file, and exits 2", async () => {
  const { json } = offline({
    "plans/a.yaml": PLAN.replace("rule: 1 }", "rule: 2 }"),
    "plans/b.yaml": PLAN.replace("at: 4.0.0", "at: 7.10"),
  });
  const { code, document } = await json("plans", "check", "plans", "absent.yaml");

  expect(code).toBe(2);
  expect(document.files.flatMap(({ problems }) => problems)).toEqual([
    expect.stringMatching(/a\.yaml: .*one-rule/),
    expect.stringMatching(/b\.yaml:16:9: patches\[1\]\.at: YAML reads 7\.10 as a number/),
    expect.stringMatching(/absent\.yaml: no such file/),
  ]);
});

const block = (id, versions, more = {}) => ({ id, versions, reason: "Bad.", ...more });
const stop = (types) => ({ stops: [{ id: "s", version: "2.5.0", reason: "Why.", types }] });
const retyping = (to) => ({
  id: "r",
  at: "2.0.0",
  reason: "Why.",
  types: ["gcp:sql/*"],
  operations: [{ renameType: { to } }],
});

test.each([
  ["# Nothing yet.\n", /the file is empty/],
  ['formatVersion: "1"\nprovider: acme\n', /formatVersion: must be the number 1, without quotes/],
  [{ provider: "gpc" }, /provider gpc is not known\. Is it gcp\?/],
  [{ provider: "amce", ...stop(["acme:index:Widget"]) }, /Is it acme\?/],
  [{ provider: "gcp", ...stop(["gcp:storage/bucket:Buckett"]) }, /Is it gcp:storage\/bucket:Bucket\?/],
  [{ provider: "gcp", ...stop(["gcp:storage:Bucket"]) }, /Is it gcp:storage\/bucket:Bucket\?/],
  [{ provider: "gcp", ...stop(["gpc:storage/bucket:Bucket"]) }, /is not a type of gcp/],
  [{ provider: "gcp", ...stop(["pulumi:provider:gcp"]) }, /is not a type of gcp/],
  [{ provider: "gcp", patches: [retyping("gcp:storage/bucket:Buckt")] }, /Is it gcp:storage\/bucket:Bucket\?/],
  [
    { provider: "acme", blocked: [block("a", "2.0.0", { use: "2.0.1" }), block("b", "2.0.x", { types: ["acme:*"] })] },
    /a advises 2\.0\.1, which b blocks/,
  ],
  [
    { provider: "acme", ...stop(["acme:index:Widget"]), blocked: [block("b", "2.5.0", { types: ["acme:*"] })] },
    /s stops at 2\.5\.0, which b blocks/,
  ],
  [{ provider: "kubernetes", blocked: [block("mine", "4.4.1", { use: "4.5.0" })] }, /mine advises 4\.5\.0/],
])("plans check refuses %j", async (plan, cause) => {
  const { cli } = offline({ "mine.yaml": typeof plan === "string" ? plan : { formatVersion: 1, ...plan } });
  expect(await cli("plans", "check", "mine.yaml")).toMatchObject({ code: 2, stdout: expect.stringMatching(cause) });
});

test("a type that may be newer than the lists, or advice that only another type's rule blocks, is a notice", async () => {
  const blocked = [block("b", "2.5.0", { types: ["gcp:sql/*"] })];
  const { json } = offline({
    "mine.yaml": { formatVersion: 1, provider: "gcp", ...stop(["gcp:future/thing:Thing"]), blocked },
  });
  const { code, document } = await json("plans", "check", "mine.yaml");

  expect([code, document.files[0].notices]).toEqual([
    0,
    [expect.stringContaining("no known release"), expect.stringContaining("meets both rules")],
  ]);
});

test.each([
  ["docker", "awsx:ecr:Image", []],
  ["gpc", "gpc:storage/bucket:Bucket", [expect.stringContaining("Is it gcp?")]],
])("a plan for %s that names %s may be meant as it is", async (provider, type, notices) => {
  const { json } = offline({ "mine.yaml": { formatVersion: 1, provider, ...stop([type]) } });
  expect(await json("plans", "check", "mine.yaml")).toMatchObject({ code: 0, document: { files: [{ notices }] } });
});
