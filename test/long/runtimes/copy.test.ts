import { mkdirSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { digest } from "../../support/files.mjs";
import { commitAll } from "../../support/git.mjs";
import { ONE_HOP, TO_2 } from "../../support/reports.mjs";
import { emptySandbox } from "../../support/sandbox.mjs";

const program = `
const fs = require("node:fs");
const git = (words) => require("node:child_process").execSync("git " + words).toString().trim();
const code = new pulumi.asset.FileArchive("../lambda");
const edited = git("status --porcelain").includes("Pulumi.yaml");
new acme.Widget("web", { size: 1, code, edited, commit: git("rev-parse HEAD"), branch: git("branch --show-current") });
if (process.env.BUILD) {
  for (const file of ["../app/dist/bundle.js", "out/image.tar", process.env.PWD + "/notes"]) fs.writeFileSync(file, "built");
  git("tag --force built");
}`;

test("a program that builds files, asks git and archives packages is rehearsed cleanly, and changes nothing", async () => {
  const box = await emptySandbox({ providers: ONE_HOP });
  const repository = join(box.root, "repository");
  const names = ["node_modules/a/index.js", "node_modules/.package-lock.json", "__pycache__/a.pyc", ".venv/pyvenv.cfg"];
  const files = ["../app/dist/bundle.js", "out/image.tar", ...names.map((name) => `../lambda/${name}`)];
  const project = await box.addProject("repository/infra", {
    program,
    deploy: false,
    files: { "../.gitignore": "node_modules\ndist\nout\n", ...Object.fromEntries(files.map((file) => [file, file])) },
  });
  truncateSync(join(repository, "app/dist/bundle.js"), 2 * 2 ** 20);
  truncateSync(join(project.dir, "out/image.tar"), 65 * 2 ** 20);
  mkdirSync(Buffer.concat([Buffer.from(join(repository, "caf")), Buffer.from([0xe9])]));
  await commitAll(repository);
  await project.up();
  const before = digest("/", [repository]);
  // As in a hook.
  const env = { BUILD: "1", PWD: project.dir, GIT_DIR: join(repository, ".git"), GIT_WORK_TREE: repository };

  const refused = await project.cli(...TO_2, "--dry-run", "--json", { env: { UPGRADE_STACK_COPY_LIMIT: "10MB" } });
  expect([refused.json.error.code, refused.json.error.message]).toEqual([
    "unsafe-start",
    expect.stringContaining("are out (65 MB), ../app (2 MB)"),
  ]);

  const { code, json } = await project.cli(...TO_2, "--dry-run", "--json", { env });
  expect([code, json.stacks[0].anomalies, json.stacks[0].pendingChanges], JSON.stringify(json)).toEqual([0, [], []]);
  expect(digest("/", [repository])).toEqual(before);
});
