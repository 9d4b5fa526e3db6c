import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { withProject } from "../../src/actions/open-project.js";
import { reportOf, stackReport } from "../../src/core/report.js";
import { verdictOf } from "../../src/report/verdict.js";
import { commitToGit, requireCommitted, requireRepository } from "../../src/upgrade/commit/git-commit.js";
import { commitAll, GIT_ENV } from "../support/git.mjs";

/** A project in a subfolder of what may become a repository. */
function project() {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "git-commit-")));
  onTestFinished(() => rmSync(root, { recursive: true }));
  const [repository, cwd] = [join(root, "repository"), join(root, "repository", "my infrá")];
  const write = (files: Record<string, string>) => {
    for (const [path, text] of Object.entries(files)) {
      mkdirSync(dirname(join(cwd, path)), { recursive: true });
      writeFileSync(join(cwd, path), text, { mode: 0o755 });
    }
  };
  write({
    "Pulumi.yaml": "name: web\nruntime: yaml\n",
    "../lock": "1",
    "a.txt": "1",
    "[a].txt": "1",
    ".gitignore": "*.log",
  });
  const env = { ...GIT_ENV, GIT_CEILING_DIRECTORIES: root };
  const use = (work) => withProject({ cwd, env }, {}, ({ program, events }) => work(program.checkout, events));
  const commit = async (files: string[]) => {
    const about = { files, targets: [{ provider: "acme", to: "2.0.0" }], run: { id: "r1", directory: root } };
    const result = await use((checkout, events) => commitToGit(checkout, events, files, "Upgrade acme"));
    return reportOf([stackReport("web", "dev", "upgraded")], { ...about, ...result });
  };
  return { repository, write, use, commit };
}

test("changed and new files are committed by their exact names; ignored and outside ones are named", async () => {
  const { repository, write, commit } = project();
  const git = await commitAll(repository);
  const changed = ["../lock", "[a].txt", "new.txt", "x.log", "../../outside"];
  write(Object.fromEntries([...changed, "a.txt"].map((path) => [path, "2"])));

  const { gitCommit, notices } = await commit(changed);

  expect(gitCommit).toEqual({ id: await git("rev-parse", "HEAD") });
  expect(await git("show", "--name-only", "--format=", "-z")).toBe("lock\0my infrá/[a].txt\0my infrá/new.txt\0");
  expect(await git("status", "--porcelain", "-z")).toBe(" M my infrá/a.txt\0");
  expect(notices).toMatchObject([{ message: expect.stringMatching(/: x\.log, \.\.\/\.\.\/outside\.$/) }]);
});

test("a hook's refusal is reported, and leaves the upgrade and the index as they were", async () => {
  const { repository, write, commit } = project();
  const git = await commitAll(repository);
  write({ "../.git/hooks/pre-commit": "#!/bin/sh\necho lint failed >&2; exit 1\n", "a.txt": "2", "new.txt": "2" });
  const before = await git("status", "--porcelain");

  const report = await commit(["a.txt", "new.txt"]);

  expect(report).toMatchObject({
    status: "upgraded",
    gitCommit: { error: { code: "command-failed" } },
    notices: [{ message: expect.stringMatching(/not committed.*lint failed/) }],
  });
  expect(verdictOf(report, "upgrade").next).toContain("The git commit failed, so commit a.txt, new.txt yourself.");
  expect(await git("status", "--porcelain")).toBe(before);
});

test("a run that changed no file commits nothing, not even what is staged", async () => {
  const { repository, write, commit } = project();
  const git = await commitAll(repository);
  write({ "a.txt": "2" });
  await git("add", "--all");

  expect((await commit([])).gitCommit).toBeUndefined();
  expect(await git("rev-list", "--count", "HEAD")).toBe("1");
});

test("no repository, no identity, a merge and the user's own edits are refused beforehand", async () => {
  const { repository, write, use } = project();
  await expect(use(requireRepository)).rejects.toMatchObject({
    code: "usage",
    hint: expect.stringContaining("work tree"),
  });

  const git = await commitAll(repository);
  await expect(use(requireRepository)).resolves.toBeUndefined();

  write({ "a.txt": "2" });
  await git("add", "--all");
  await expect(use((checkout) => requireCommitted(checkout, ["../lock", "[a].txt"]))).resolves.toBeUndefined();
  await expect(use((checkout) => requireCommitted(checkout, ["../lock", "a.txt"]))).rejects.toThrow(
    "changes to a.txt.",
  );

  write({ "../.git/MERGE_HEAD": await git("rev-parse", "HEAD") });
  await expect(use(requireRepository)).rejects.toThrow("during a merge");

  await git("config", "user.name", "");
  await expect(use(requireRepository)).rejects.toMatchObject({ hint: expect.stringContaining("user.name") });
});
