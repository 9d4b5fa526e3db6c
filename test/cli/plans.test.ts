import { expect, test } from "vitest";
import { offline, PLAN } from "./offline.js";

test("plans list counts the shipped rules and the project's", async () => {
  const { code, stdout } = await offline().cli("plans", "list");
  expect(code).toBe(0);
  expect(stdout).toMatch(/^gcp /m);
  expect(stdout).toMatch(/^acme +any +1 +1 +2 +0 +0$/m);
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
