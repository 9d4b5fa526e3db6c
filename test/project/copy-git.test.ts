import { existsSync, readFileSync, renameSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import type { Program } from "../../src/project/program.js";
import { digest } from "../support/files.mjs";
import { commitAll, GIT_ENV } from "../support/git.mjs";
import { folderWith, openProgram } from "../support/program.js";
import { copyOf, NODE } from "./copy-of.js";

beforeEach(() => {
  for (const [name, value] of Object.entries(GIT_ENV)) vi.stubEnv(name, value);
});
afterEach(() => void vi.unstubAllEnvs());

/** Runs a script as the program would. */
async function shell({ checkout, project }: Program, script: string) {
  return (await checkout.processes.run({ file: "sh", args: ["-ec", script], cwd: project.folder })).stdout.trim();
}

const QUESTIONS = `git rev-parse HEAD; git branch --show-current; git describe --tags --dirty; git log --oneline
  git status --short; git remote get-url origin`;

const WRITES = `git config user.name Other; git config user.email other@example.com
  echo 1 > new; git add new; git commit -qm New; git tag v2; git tag -d v1; echo 2 > new; git stash -q
  git gc -q --prune=now`;

const WORKTREES = `git worktree repair || :; git worktree add -q ../added
  git worktree list --porcelain | sed -n 's/^worktree //p' | while read -r each; do git worktree remove -f "$each" || :; done`;

async function repository(files = {}) {
  const root = folderWith({ ...NODE, "lib/size.json": "1", ...files });
  const git = await commitAll(root);
  await git("tag", "v1");
  await git("remote", "add", "origin", "https://example.com/web.git");
  return { root, git };
}

type Repository = Awaited<ReturnType<typeof repository>>;

/** Each returns the folder that holds `infra`, and may use `elsewhere`. */
const LAYOUTS: Record<string, (repository: Repository, elsewhere: string) => Promise<string>> = {
  "a repository with a linked worktree": async ({ root, git }, elsewhere) => {
    await git("worktree", "add", join(elsewhere, "linked"));
    return root;
  },
  "a linked worktree": async ({ git }, elsewhere) => {
    await git("worktree", "add", join(elsewhere, "linked"));
    return join(elsewhere, "linked");
  },
  "a submodule": async ({ root }, elsewhere) => {
    writeFileSync(join(elsewhere, "README"), "");
    const git = await commitAll(elsewhere);
    await git("-c", "protocol.file.allow=always", "submodule", "add", root, "web");
    return join(elsewhere, "web");
  },
  "a repository whose config names its files": async ({ root, git }, elsewhere) => {
    await git("init", "--separate-git-dir", join(elsewhere, "history"));
    await git("config", "core.worktree", root);
    return root;
  },
  "a hook": async ({ root }, elsewhere) => {
    renameSync(join(root, ".git"), join(elsewhere, "history"));
    renameSync(join(elsewhere, "history/index"), join(elsewhere, "history/index.lock"));
    vi.stubEnv("GIT_DIR", join(elsewhere, "history"));
    vi.stubEnv("GIT_INDEX_FILE", join(elsewhere, "history/index.lock"));
    vi.stubEnv("GIT_WORK_TREE", root);
    return root;
  },
};

test.each(Object.entries(LAYOUTS))("in %s, git answers as at home and writes only to the copy", async (_, arrange) => {
  const [made, elsewhere] = [await repository(), folderWith()];
  const root = await arrange(made, elsewhere);
  const answers = await shell(await openProgram(join(root, "infra")), QUESTIONS);
  const before = digest("/", [made.root, elsewhere]);

  const { copy, twin } = await copyOf(root);

  expect(await shell(copy, QUESTIONS)).toBe(answers);
  expect(await shell(copy, "git rev-parse --show-toplevel")).toBe(twin("."));
  expect(await shell(copy, "git count-objects")).toBe("0 objects, 0 kilobytes");
  expect(await shell(copy, `${WRITES}; git describe --tags`)).toMatch(/v2$/);
  await shell(copy, WORKTREES);
  expect(digest("/", [made.root, elsewhere])).toEqual(before);
});

test("a redirected link, an excluded folder and a backend's state do not show as changes", async () => {
  const { root, git } = await repository({ "infra/.pulumi/meta.yaml": "" });
  symlinkSync(join(root, "infra"), join(root, "absolute"));
  await git("add", ".");
  await git("commit", "--message", "Link");

  const { copy, twin } = await copyOf(root, { scope: { copyExclude: ["../lib"] } });

  expect([existsSync(twin("lib")), await shell(copy, "git status --short")]).toEqual([false, ""]);
});

test("a commit is copied as it was, with the files that git does not track, and an unknown one is refused", async () => {
  const outside = folderWith({ data: "old" });
  const { root, git } = await repository({ ".gitignore": "dist\n", "infra/dist/bundle.js": "built" });
  symlinkSync(join(outside, "data"), join(root, "infra/data"));
  await git("add", ".");
  await git("commit", "--message", "Old");
  const old = await git("rev-parse", "HEAD");
  rmSync(join(root, "infra/data"));
  for (const path of ["lib/size.json", "lib/later.json"]) writeFileSync(join(root, path), "2");
  await git("add", ".");
  await git("commit", "--message", "New");
  writeFileSync(join(root, "infra/local.json"), "untracked");
  const before = digest("/", [root, outside]);

  const { copy, twin } = await copyOf(root, { gitRef: "HEAD~" });

  const paths = ["lib/size.json", "infra/dist/bundle.js", "infra/local.json", "infra/data"];
  expect(paths.map((path) => readFileSync(twin(path), "utf8"))).toEqual(["1", "built", "untracked", "old"]);
  expect([existsSync(twin("lib/later.json")), await shell(copy, "git rev-parse HEAD")]).toEqual([false, old]);
  writeFileSync(twin("infra/data"), "new");
  expect(digest("/", [root, outside])).toEqual(before);
  await expect(copyOf(root, { gitRef: "no-such-ref" })).rejects.toMatchObject({ code: "usage" });
});
