// Proposals on real git, with a bare repository as the remote. The dry runs are given, so no Pulumi is needed.
import { chmodSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { beforeEach, expect, test } from "vitest";
import { needsProposal, propose, withdrawProposals } from "../../src/actions/propose.js";
import { reportOf, stackReport } from "../../src/core/report.js";
import { textChange } from "../../src/runs/changeset.js";
import { pushToForge } from "../support/forge.mjs";
import { GIT_ENV } from "../support/git.mjs";
import { folderWith } from "../support/program.js";

const BRANCH = "upgrade-stack/web/acme";
const PROJECT_FILE = "name: web\nruntime: yaml\n";
const PLAN = "formatVersion: 1\nprovider: acme\n";
let root, forge, options;

beforeEach(async () => {
  root = folderWith({
    "repo/web/Pulumi.yaml": PROJECT_FILE,
    "repo/web/run.sh": "old",
    "repo/web/gone.txt": "old",
    "repo/.gitignore": "sdks\n",
  });
  const bin = join(root, "bin");
  mkdirSync(bin);
  chmodSync(join(root, "repo/web/run.sh"), 0o755);
  forge = await pushToForge({ root, bin }, join(root, "repo"));
  const env = { ...GIT_ENV, PATH: [bin, process.env.PATH].join(delimiter) };
  options = { cwd: join(root, "repo/web"), stacks: ["dev"], env, pullRequestText: async ({ status }) => status };
});

const targetsOf = (to: string, ...providers: string[]) => ["acme", ...providers].map((provider) => ({ provider, to }));
const edit = (path: string, text: string) => textChange(path, "source", "old", text);

function proposing(to: string, { status = "rehearsed", files = [edit("run.sh", to)], targets = targetsOf(to) } = {}) {
  return propose(options, async (onChangeset) => {
    if (status === "rehearsed") await onChangeset({ targets, files, stackChanges: [] });
    return [reportOf([stackReport("web", "dev", status)], { targets })];
  });
}

const tip = () => forge.inRemote("rev-parse", BRANCH);

test("a proposal has the edits alone, and leaves the checkout as it is", async () => {
  writeFileSync(join(root, "repo/notes.txt"), "staged");
  await forge.git("add", "notes.txt");
  const checkout = () => Promise.all([forge.git("status", "--porcelain"), forge.git("branch", "--verbose")]);
  const before = await checkout();
  const deletion = { ...edit("gone.txt", "none"), intended: null, content: undefined };
  const files = [edit("run.sh", "new"), edit("sub/é *.txt", "new"), edit("sdks/ignored.txt", "new"), deletion];

  const { status, proposal } = await proposing("2.0.0", { files });

  expect([status, proposal]).toMatchObject([
    "proposed",
    { branch: BRANCH, outcome: "created", url: expect.stringMatching(/pull\/1$/) },
  ]);
  const changes = await forge.inRemote("-c", "core.quotePath=false", "diff", "--name-status", "main", BRANCH);
  expect(changes.split("\n")).toEqual(["D\tweb/gone.txt", "M\tweb/run.sh", "A\tweb/sub/é *.txt"]);
  expect(await forge.inRemote("ls-tree", BRANCH, "web/run.sh")).toMatch(/^100755/);
  expect(await checkout()).toEqual(before);
});

test("a later job leaves the same proposal alone, and rebuilds it for a new release or a new main", async () => {
  await proposing("2.0.0");
  const first = await tip();
  expect([(await proposing("2.0.0")).proposal.outcome, await tip()]).toEqual(["unchanged", first]);

  await forge.pushFiles("main", { "other.txt": "new" });
  await forge.git("pull", "--quiet");
  expect((await proposing("2.1.0")).proposal.outcome).toBe("updated");

  expect(await forge.inRemote("log", "--format=%s", `main..${BRANCH}`)).toBe("Upgrade acme to 2.1.0 in web");
  expect(await forge.inRemote("rev-parse", `${BRANCH}^`)).toBe(await forge.inRemote("rev-parse", "main"));
  expect(await forge.pullRequests()).toMatchObject([{ title: "Upgrade acme to 2.1.0 in web", state: "OPEN" }]);
});

test.each([
  ["added", undefined],
  ["amended", ["--amend", "--no-edit"]],
])("a commit that someone has %s is neither overwritten nor deleted", async (_, flags) => {
  await proposing("2.0.0");
  await forge.pushFiles(BRANCH, { "web/fix.txt": "by hand" }, flags);
  const edited = await tip();

  expect((await proposing("2.1.0")).proposal.outcome).toBe("edited-by-hand");
  expect((await proposing("2.1.0", { status: "blocked" })).notices[0].message).toContain("It stays");
  expect(await tip()).toBe(edited);

  await forge.mergeAll();
  await withdrawProposals(options, targetsOf("2.0.0"));
  expect(await forge.branches()).toEqual(["main"]);
});

test("a commit that someone pushes while the job is at work is not lost", async () => {
  await proposing("2.0.0");
  options.pullRequestText = async () => {
    await forge.pushFiles(BRANCH, { "web/fix.txt": "by hand" });
    return "";
  };

  expect((await proposing("2.1.0")).status).toBe("failed");
  expect(await forge.inRemote("show", `${BRANCH}:web/fix.txt`)).toBe("by hand");
});

test("a failure leaves a proposal, a block withdraws it, and a clean rehearsal brings it back", async () => {
  await proposing("2.0.0");
  await proposing("2.0.0", { status: "failed" });
  expect(await forge.branches()).toEqual(["main", BRANCH]);
  await proposing("2.0.0", { status: "blocked" });
  expect(await forge.branches()).toEqual(["main"]);
  await forge.pullRequests();

  await proposing("2.0.0");

  expect((await forge.pullRequests()).map(({ state }) => state)).toEqual(["CLOSED", "OPEN"]);
});

test("a proposal is dropped when it is no longer needed, or another takes its place", async () => {
  await proposing("2.0.0");
  await proposing("2.0.0", { targets: targetsOf("2.0.0", "kit") });
  expect(await forge.branches()).toEqual(["main", `${BRANCH}+kit`]);

  await proposing("2.0.0", { status: "up-to-date" });
  expect(await forge.branches()).toEqual(["main"]);
});

test("versions that someone has declined are not proposed again, and a fork cannot decline them", async () => {
  await proposing("2.0.0");
  const [request] = await forge.pullRequests();
  forge.savePullRequest({ ...request, state: "CLOSED" });
  const title = "Upgrade acme to 2.1.0 in web";
  forge.savePullRequest({ ...request, number: 2, state: "CLOSED", title, isCrossRepository: true });

  expect((await proposing("2.0.0")).proposal.outcome).toBe("declined");
  expect((await proposing("2.1.0")).proposal).toMatchObject({
    outcome: "updated",
    url: expect.stringMatching(/pull\/3$/),
  });
});

test("without a working gh, the branch is pushed and the report says what is missing", async () => {
  writeFileSync(join(root, "bin/gh"), "#!/bin/sh\necho 'not logged in' >&2\nexit 4\n");

  const { proposal, notices } = await proposing("2.0.0");

  expect([proposal.url, await forge.branches()]).toEqual([undefined, ["main", BRANCH]]);
  expect(notices[0].message).toContain("not logged in");
});

test("dry runs that edit the source differently make no proposal", async () => {
  const { error } = await propose(options, async (onChangeset) => {
    for (const text of ["one", "another"]) await onChangeset({ files: [edit("run.sh", text)] });
    return [reportOf([stackReport("web", "dev", "rehearsed")], { targets: targetsOf("2.0.0") })];
  });

  expect([error.message, await forge.branches()]).toEqual([expect.stringContaining("different edits"), ["main"]]);
});

test.each([
  ["uncommitted changes", () => writeFileSync(join(root, "repo/web/Pulumi.yaml"), `${PROJECT_FILE}# edited\n`)],
  ["uncommitted changes", () => writeFileSync(join(root, "repo/web/upgrade-stack.yml"), PLAN)],
  ["commits that origin/main lacks", () => forge.git("commit", "--allow-empty", "--message", "Not pushed")],
  ["since the commit that is checked out", () => forge.pushFiles("main", { "web/Pulumi.yaml": `${PROJECT_FILE}#\n` })],
  ["needs a git remote", () => forge.git("remote", "remove", "origin")],
  ["needs a git repository", () => rmSync(join(root, "repo/.git"), { recursive: true })],
  ["has no branch release", () => Object.assign(options, { baseBranch: "release" })],
])("neither a proposal nor a state goes ahead of the main branch: %s", async (message, prepare) => {
  await prepare();

  expect((await proposing("2.0.0")).error).toMatchObject({ code: "usage", message: expect.stringContaining(message) });
  await expect(needsProposal(options, [])).rejects.toThrow(message);
  expect(await forge.branches()).toEqual(["main"]);
});

test("only a file that git does not ignore needs a proposal", async () => {
  expect(await needsProposal(options, ["sdks/acme/index.ts"])).toBe(false);
  expect(await needsProposal(options, ["Pulumi.dev.yaml"])).toBe(true);
});
