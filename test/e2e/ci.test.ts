import { expect, test } from "vitest";
import { commitAll, GIT_ENV } from "../support/git.mjs";
import { sandbox } from "../support/sandbox.mjs";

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
