// A bare repository as a checkout's remote, with a stand-in for `gh` that keeps its pull requests.
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { commitAll, GIT_ENV } from "./git.mjs";
import { run } from "./run.mjs";

const GH = fileURLToPath(new URL("stand-ins/gh-pull-requests.cjs", import.meta.url));

/** Commits `folder` and pushes it to the branch `main` of a new remote under `root`. `bin` must be first on PATH. */
export async function pushToForge({ root, bin }, folder) {
  const env = { PATH: process.env.PATH, ...GIT_ENV };
  const identity = ["-c", "user.name=A Colleague", "-c", "user.email=colleague@example.com"];
  const gitIn =
    (cwd) =>
    async (...words) =>
      (await run("git", [...identity, ...words], { cwd, env })).stdout.trimEnd();
  const [remote, clone] = ["remote.git", "colleague"].map((name) => join(root, name));
  const git = await commitAll(folder);
  await git("branch", "--move", "main");
  await git("init", "--quiet", "--bare", "--initial-branch=main", remote);
  await git("remote", "add", "origin", remote);
  await git("push", "--quiet", "--set-upstream", "origin", "main");
  await git("clone", "--quiet", remote, clone);
  writeFileSync(join(bin, "gh"), `#!/bin/sh\nexec '${process.execPath}' '${GH}' '${remote}' "$@"\n`, { mode: 0o755 });

  const [inRemote, colleague] = [gitIn(remote), gitIn(clone)];
  const pullRequests = async () => JSON.parse((await run(join(bin, "gh"), ["pr", "list", "--state=all"])).stdout);
  const savePullRequest = (request) =>
    writeFileSync(join(remote, "pull-requests", String(request.number)), JSON.stringify(request));
  async function switchTo(branch) {
    await colleague("fetch", "--quiet", "--prune");
    await colleague("checkout", "--quiet", "--detach", `origin/${branch}`);
  }

  return {
    git,
    inRemote,
    pullRequests,
    savePullRequest,
    branches: async () => (await inRemote("for-each-ref", "--format=%(refname:short)", "refs/heads")).split("\n"),

    /** Someone else commits these files to a branch of the remote. `flags` are for `git commit`. */
    async pushFiles(branch, files, flags = ["--message", "An edit by hand"]) {
      await switchTo(branch);
      for (const [path, text] of Object.entries(files)) {
        mkdirSync(dirname(join(clone, path)), { recursive: true });
        writeFileSync(join(clone, path), text);
      }
      await colleague("add", "--all");
      await colleague("commit", "--quiet", ...flags);
      await colleague("push", "--quiet", "--force", "origin", `HEAD:refs/heads/${branch}`);
    },

    /** Squashes each open pull request into main, and leaves its branch. The checkout then pulls. */
    async mergeAll() {
      for (const request of (await pullRequests()).filter(({ state }) => state === "OPEN")) {
        await switchTo("main");
        await colleague("merge", "--quiet", "--squash", `origin/${request.head}`);
        await colleague("commit", "--quiet", "--message", request.title);
        await colleague("push", "--quiet", "origin", "HEAD:main");
        savePullRequest({ ...request, state: "MERGED" });
      }
      await git("pull", "--quiet", "--ff-only");
    },
  };
}
