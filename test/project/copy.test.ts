import {
  chmodSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  realpathSync,
  statSync,
  symlinkSync,
  truncateSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { folderWith, openProgram } from "../support/program.js";
import { run } from "../support/run.mjs";

const NODE = { "infra/Pulumi.yaml": "name: web\nruntime: nodejs\n", "infra/package.json": {} };
const REPOSITORY = { ".git/HEAD": "", ...NODE };

async function copyOf(root: string, options = {}) {
  const destination = folderWith();
  const copy = await (await openProgram(join(root, "infra"))).copyTo(destination, options);
  return { copy, twin: (path: string) => join(destination, root, path) };
}

test("sources anywhere in the repository are copied; history, environments and large data are not", async () => {
  const root = folderWith({
    ...REPOSITORY,
    ...{
      "lib/names.js": "1",
      "data/dump.bin": "",
      "tools/env/pyvenv.cfg": "",
      "target/CACHEDIR.TAG": "",
      "target/app.zip": "",
    },
  });
  truncateSync(join(root, "data/dump.bin"), 2 ** 31);

  const { twin } = await copyOf(root);

  expect(lstatSync(twin("lib/names.js")).isFile()).toBe(true);
  for (const linked of ["data/dump.bin", "target/app.zip"]) expect(realpathSync(twin(linked))).toBe(join(root, linked));
  expect([".git", "tools/env"].filter((path) => existsSync(twin(path)))).toEqual([]);
});

test("links lead to the copy's own files, and no installed file is shared", async () => {
  const root = folderWith({ ...REPOSITORY, "lib/index.js": "", "infra/node_modules/left-pad/index.js": "" });
  symlinkSync(join(root, "lib"), join(root, "infra/absolute"));
  symlinkSync("../../lib", join(root, "infra/node_modules/lib"));
  symlinkSync("nowhere", join(root, "infra/dangling"));
  symlinkSync("loop", join(root, "infra/loop"));

  const { twin } = await copyOf(root);

  for (const link of ["infra/absolute", "infra/node_modules/lib"]) expect(realpathSync(twin(link))).toBe(twin("lib"));
  expect(statSync(twin("infra/node_modules/left-pad/index.js")).nlink).toBe(1);
  expect(realpathSync(twin("infra/node_modules/left-pad"))).toBe(twin("infra/node_modules/left-pad"));
});

test("a linked scope and a read-only folder become the copy's own, and the cache stays behind", async () => {
  const root = folderWith({
    ...REPOSITORY,
    ...{ "store/a/index.js": "", "infra/node_modules/fixed/index.js": "", "infra/node_modules/.cache/big": "" },
  });
  symlinkSync(join(root, "store"), join(root, "infra/node_modules/@scope"));
  chmodSync(join(root, "infra/node_modules/fixed"), 0o555);

  const { twin } = await copyOf(root);
  chmodSync(join(root, "infra/node_modules/fixed"), 0o755);

  expect(realpathSync(twin("infra/node_modules/@scope/a"))).toBe(twin("infra/node_modules/@scope/a"));
  expect(statSync(twin("infra/node_modules/fixed")).mode & 0o200).toBe(0o200);
  expect(readdirSync(twin("infra/node_modules"))).toEqual(["@scope", "fixed"]);
});

const WHOLE = ["index.js", "package.json"];

test.each([
  ["that npm will replace is left out, but for its manifest", "2.0.0", {}, ["package.json"]],
  ["that stays is copied", "1.0.0", {}, WHOLE],
  ["that a local package may keep is copied", "2.0.0", { dependencies: { kit: "file:../kit" } }, WHOLE],
  ["of another manager is copied", "2.0.0", { packageManager: "yarn@1.22.22" }, WHOLE],
])("an SDK %s", async (_, to, manifest, kept) => {
  const sdk = (name) => ({
    [`infra/node_modules/@pulumi/${name}/package.json`]: { version: "1.0.0", pulumi: { resource: true } },
    [`infra/node_modules/@pulumi/${name}/index.js`]: "",
  });
  const dependencies = { "@pulumi/acme": "1.0.0", "@pulumi/other": "1.0.0", ...manifest.dependencies };
  const root = folderWith({
    ...{ ...REPOSITORY, ...sdk("acme"), ...sdk("other") },
    ...{ "kit/package.json": {}, "infra/package.json": { ...manifest, dependencies } },
  });

  const { twin } = await copyOf(root, { targets: [{ provider: "acme", to }] });

  expect(["acme", "other"].map((name) => readdirSync(twin(`infra/node_modules/@pulumi/${name}`)))).toEqual([
    kept,
    WHOLE,
  ]);
});

test("the packages of another folder can be read, but not replaced through the copy", async () => {
  const root = folderWith({ ...REPOSITORY, "infra/lambda/node_modules/@scope/a/index.js": "a" });

  const { twin } = await copyOf(root);

  expect(readFileSync(twin("infra/lambda/node_modules/@scope/a/index.js"), "utf8")).toBe("a");
  expect(realpathSync(twin("infra/lambda/node_modules/@scope"))).toBe(twin("infra/lambda/node_modules/@scope"));
});

test("with no repository, what is built or written is copied and the other neighbours are linked", async () => {
  const root = folderWith({
    "infra/Pulumi.yaml": "name: web\nruntime: nodejs\nstackConfigDir: ../config\n",
    "infra/package.json": { dependencies: { kit: "file:../kit" } },
    ...{ "kit/package.json": {}, "config/Pulumi.dev.yaml": "", "site/index.html": "" },
  });

  const { twin } = await copyOf(root);

  expect(["kit", "config", "site"].map((path) => realpathSync(twin(path)))).toEqual([
    twin("kit"),
    twin("config"),
    join(root, "site"),
  ]);
});

test("an absolute `main` is redirected, and an absolute dependency is refused", async () => {
  const root = folderWith({ ...REPOSITORY, "app/package.json": {}, "kit/package.json": {} });
  writeFileSync(join(root, "infra/Pulumi.yaml"), `name: web\nruntime: nodejs\nmain: ${join(root, "app")}\n`);

  const { copy, twin } = await copyOf(root);
  expect(copy.project.programFolder).toBe(twin("app"));

  writeFileSync(join(root, "app/package.json"), JSON.stringify({ dependencies: { kit: `file:${join(root, "kit")}` } }));
  await expect(copyOf(root)).rejects.toMatchObject({
    code: "unsafe-start",
    message: expect.stringContaining(join(root, "kit")),
  });
});

test("a Python copy is given a virtualenv inside itself", async () => {
  const root = folderWith({ "infra/requirements.txt": "" });
  const outside = folderWith();
  mkdirSync(join(outside, "venv"));
  writeFileSync(
    join(root, "infra/Pulumi.yaml"),
    `name: web\nruntime: { name: python, options: { virtualenv: ${outside}/venv } }\n`,
  );

  const { copy, twin } = await copyOf(root);

  expect(copy.installFolders()).toEqual([twin("infra/.venv")]);
  expect((await openProgram(twin("infra"))).project.runtime.options).toEqual({ virtualenv: twin("infra/.venv") });
});

test("a commit is copied as it was, and an unknown one is refused", async () => {
  const root = folderWith({ ...NODE, "lib/size.json": "1" });
  const git = (...args: string[]) =>
    run("git", ["-c", "user.name=test", "-c", "user.email=test@example.com", ...args], { cwd: root });
  await git("init", "--quiet");
  await git("add", ".");
  await git("commit", "--message", "first");
  writeFileSync(join(root, "lib/size.json"), "2");

  expect(readFileSync((await copyOf(root, { gitRef: "HEAD" })).twin("lib/size.json"), "utf8")).toBe("1");
  await expect(copyOf(root, { gitRef: "no-such-ref" })).rejects.toMatchObject({ code: "usage" });
});
