import { expect, test } from "vitest";
import { commitAll, GIT_ENV } from "../support/git.mjs";
import { gitHubFor } from "../support/github.mjs";
import { emptySandbox, sandbox } from "../support/sandbox.mjs";

test("a run in CI is set up by variables, reports in Markdown, and commits its own files only", async () => {
  const box = await sandbox({
    providers: { acme: ["1.0.0", "2.0.0"] },
    files: { ".gitignore": "node_modules\n", "staged.txt": "old", "edited.txt": "old", "../summary.md": "Earlier." },
  });
  const env = {
    ...GIT_ENV,
    GITHUB_STEP_SUMMARY: `${box.root}/summary.md`,
    UPGRADE_STACK_PROVIDER: "acme",
    UPGRADE_STACK_TO: "9.0.0",
    UPGRADE_STACK_YES: "true",
    UPGRADE_STACK_GIT_COMMIT: "1",
    UPGRADE_STACK_MARKDOWN: "../reports/upgrade.md",
    UPGRADE_STACK_CHECK: "true",
  };
  const upgrade = () => box.cli("--to", "2.0.0", "--json", { env });
  const git = await commitAll(box.dir);

  box.write("package.json", `${box.read("package.json")}\n`);
  const refused = await upgrade();
  expect([refused.code, refused.json.error?.message]).toEqual([2, expect.stringContaining("changes to package.json")]);
  expect(box.read("../reports/upgrade.md")).toMatch(/^## ❌ failed.*changes to package\.json/s);
  expect(box.calls()).toEqual([]);

  await git("checkout", "package.json");
  box.write("staged.txt", "new");
  box.write("edited.txt", "new");
  await git("add", "staged.txt");
  const { code, json, stdout } = await upgrade();

  expect([code, json.status], stdout).toEqual([0, "upgraded"]);
  expect(await git("show", "--name-only", "--format=%H %s")).toBe(
    `${json.gitCommit.id} Upgrade acme to 2.0.0\n\npackage-lock.json\npackage.json`,
  );
  expect(await git("status", "--porcelain")).toBe(" M edited.txt\nM  staged.txt");
  const markdown = box.read("../reports/upgrade.md");
  expect(markdown).toMatch(/^## ✅ upgraded: upgrade to acme 2\.0\.0\n\ndev is on acme 2\.0\.0\. Committed as /);
  expect(box.read("../summary.md")).toMatch(/^Earlier\.\n\n## ❌ failed/);
  expect(box.read("../summary.md").slice(-markdown.length)).toBe(markdown);
});

/** A checkout with no project, where a rehearsal fails at once and still has a report. */
async function emptyRepository(options = {}) {
  const box = await emptySandbox();
  return gitHubFor({ ...box, dir: box.tmp }, options);
}

test("the action edits its own comment, and never another workflow's, job's, stack's or person's", async () => {
  const github = await emptyRepository();
  const rehearse = (inputs = {}, options = {}) => github.runAction({ install: "false", ...inputs }, options);

  expect((await rehearse()).code).toBe(2);
  const [first] = github.comments();
  expect(first.body).toMatch(/^<!-- upgrade-stack \w+ -->\n\n## ❌ failed.*Pulumi\.yaml/s);
  github.addComment("colleague", first.body);
  github.addComment("github-actions", "Coverage is 90%.");
  await rehearse({ stack: "prod" });
  for (const other of [{ workflow: "other.yml" }, { job: "other" }, { matrix: { region: "eu" } }]) {
    await rehearse({}, other);
  }
  const others = github.comments().slice(1);
  expect(others).toHaveLength(6);

  // The install fails, so there is no report.
  await rehearse({ install: "true" });

  expect(github.comments()[0].body).toContain("The rehearsal did not finish.");
  expect(github.comments().slice(1)).toEqual(others);
});

test("the action warns of a missing token and of a comment that it may not write, and keeps the verdict", async () => {
  const github = await emptyRepository();

  const inputs = { install: "false", "github-token": "read-only" };
  const { code, log, summary } = await github.runAction(inputs, { env: { PULUMI_ACCESS_TOKEN: "" } });

  expect([code, github.comments(), summary]).toEqual([2, [], expect.stringContaining("failed")]);
  expect(log).toMatch(/::warning::PULUMI_ACCESS_TOKEN is empty.*::warning::The comment could not be written/s);
});

test.each([
  [{ command: "upgrade; true" }, {}, 'The input "command" must be'],
  [{ command: "upgrade", "upload-backup": "no" }, {}, 'The input "upload-backup" must be'],
  [{ command: "rollback" }, {}, 'A rollback needs the input "run-id"'],
  [{ command: "upgrade" }, { RUNNER_OS: "Windows" }, "On Windows, upgrade-stack needs WSL"],
])("the action refuses %j with %j before it does anything", async (inputs, env, message) => {
  const github = await emptyRepository();

  const { code, log, ran } = await github.runAction(inputs, { env });

  expect([code, ran, log]).toEqual([2, ["Check the inputs"], expect.stringContaining(`::error::${message}`)]);
});

test.each([
  ["a private repository", true, {}, true],
  ["a public repository", false, {}, false],
  ["a public repository that asks for it", false, { "upload-backup": "true" }, true],
])("whether a failed upgrade's backup is uploaded in %s", async (_, isPrivate, inputs, isUploaded) => {
  const github = await emptyRepository({ isPrivate });

  const { code, ran } = await github.runAction({ command: "upgrade", install: "false", ...inputs });

  expect([code, ran.at(-1)]).toEqual([2, isUploaded ? "Keep the backup" : "Upgrade"]);
});
