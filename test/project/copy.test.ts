import {
  chmodSync,
  existsSync,
  linkSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  statSync,
  symlinkSync,
  truncateSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { createServer } from "node:net";
import { basename, join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { digest } from "../support/files.mjs";
import { folderWith, openProgram } from "../support/program.js";
import { run } from "../support/run.mjs";
import { copyOf, NODE } from "./copy-of.js";

const REPOSITORY = { ".git/HEAD": "", ...NODE };
const MEGABYTE = 2 ** 20;

/** Each name, as bytes, with its kind, mode, time, size and link text. */
async function listing(cwd: string) {
  const script = `find . -mindepth 1 ! -type d -printf '%p %y %m %Ts %s %l\\n' -o -printf '%p %m %Ts\\n' | sort | cat -v`;
  return (await run("sh", ["-c", script], { cwd })).stdout;
}

/** Puts a script in the place of `cp`. */
function beforeEachCp(script: string) {
  const bin = folderWith({ cp: `#!/bin/sh\n${script}\nexec /bin/cp "$@"\n` });
  chmodSync(join(bin, "cp"), 0o755);
  vi.stubEnv("PATH", `${bin}:${process.env.PATH}`);
  onTestFinished(() => void vi.unstubAllEnvs());
}

test("every file is copied with its mode and time, whatever its size or name, and none is shared", async () => {
  const names = [
    ...["node_modules/a/index.js", "node_modules/.cache/a", "__pycache__/a.pyc", ".venv/pyvenv.cfg", ".terraform/a"],
    ...["target/CACHEDIR.TAG", ".turbo/a", "vendor/.git/HEAD", "vendor/.git/objects/ab/c", "vendor/.git/refs/a"],
    ...["large", "-rf", "it's $HOME", "line\nbreak "],
  ];
  const root = folderWith({ ...REPOSITORY, ...Object.fromEntries(names.map((name) => [`app/${name}`, name])) });
  truncateSync(join(root, "app/large"), 70 * MEGABYTE);
  chmodSync(join(root, "app/large"), 0o751);
  linkSync(join(root, "app/-rf"), join(root, "app/hard"));
  symlinkSync("target/../large", join(root, "app/link"));
  const latin = Buffer.concat([Buffer.from(join(root, "app/caf")), Buffer.from([0xe9])]);
  mkdirSync(latin);
  writeFileSync(Buffer.concat([latin, Buffer.from([0x2f, 0xff])]), "1");
  for (const path of ["app/large", "app/target", latin])
    utimesSync(typeof path === "string" ? join(root, path) : path, 1e9, 1e9);

  // Within the project's folders, files are named to `cp` one by one.
  for (const copyInclude of [[], [join(root, "app")]]) {
    const { twin } = await copyOf(root, { scope: { copyInclude } });

    expect(await listing(twin("app"))).toBe(await listing(join(root, "app")));
    expect(statSync(twin("app/hard")).ino).not.toBe(statSync(join(root, "app/hard")).ino);
  }
});

test("a backend's state, the tool's runs and a socket stay behind", async () => {
  const root = folderWith({ ...REPOSITORY, "infra/.pulumi/meta.yaml": "", "infra/.upgrade-stack/run/run.json": "" });
  const server = createServer().listen(join(root, "infra/dev.sock"));
  onTestFinished(() => void server.close());

  const { twin } = await copyOf(root);

  expect(readdirSync(twin("infra"))).toEqual(["Pulumi.yaml", "package.json"]);
});

test("a file that vanishes while the copy is made is passed over, but a full disk is not", async () => {
  const root = folderWith({ ...REPOSITORY, "gone/file": "", "infra/gone": "", "infra/stays": "" });
  beforeEachCp(`rm -rf "${root}/gone" "${root}/infra/gone"`);
  expect(readdirSync((await copyOf(root)).twin("infra"))).toEqual(["Pulumi.yaml", "package.json", "stays"]);

  beforeEachCp(`echo "cp: error writing 'stays': No space left on device" >&2; exit 1`);
  await expect(copyOf(root)).rejects.toMatchObject({ code: "system", message: expect.stringContaining("No space") });
});

test("no kind of link leads a write to the original", async () => {
  const outside = folderWith({ file: "old", "deep/er/file": "old", "deep/beside": "old", "kit/index.js": "old" });
  const root = folderWith({
    ...REPOSITORY,
    "infra/node_modules/a/index.js": "",
    "other/node_modules/b/index.js": "old",
  });
  const links = {
    "infra/absolute": join(outside, "file"),
    "infra/relative": `../../${basename(outside)}/deep/er`,
    "infra/past-the-root": `${"../".repeat(40)}${outside}/file`,
    "infra/through-a-link": "relative/../beside",
    "infra/dangling": join(outside, "new"),
    "infra/node_modules/kit": join(outside, "global"),
  };
  for (const [path, text] of Object.entries(links)) symlinkSync(text, join(root, path));
  symlinkSync(join(outside, "kit"), join(outside, "global"));
  symlinkSync(join(root, "other/node_modules/b"), join(outside, "kit/back"));
  symlinkSync("/dev/null", join(root, "infra/log"));
  const before = digest("/", [root, outside]);

  const { twin } = await copyOf(root);

  const files = ["absolute", "relative/file", "past-the-root", "through-a-link", "node_modules/kit/index.js"];
  files.push("node_modules/kit/back/index.js", "../other/node_modules/b/index.js");
  expect(files.map((file) => readFileSync(`${twin("infra")}/${file}`, "utf8"))).toEqual(files.map(() => "old"));
  for (const file of [...files, "dangling"]) writeFileSync(`${twin("infra")}/${file}`, "new");
  expect(digest("/", [root, outside])).toEqual(before);
  expect(readlinkSync(twin("infra/log"))).toBe("/dev/null");
});

test("a link to a folder that holds everything brings none of it, and the report says so", async () => {
  const root = folderWith(REPOSITORY);
  symlinkSync("/", join(root, "infra/everything"));

  const { copy, twin } = await copyOf(root);

  expect(existsSync(twin("infra/everything/etc"))).toBe(false);
  expect(copy.notices).toEqual([{ kind: "project", message: expect.stringContaining("the link everything") }]);
});

test("a copy that is too large is not begun, and what the user leaves out makes it fit", async () => {
  const root = folderWith({ ...REPOSITORY, "data/dump": "", "data/seed.json": "1", "infra/out/image.tar": "" });
  truncateSync(join(root, "data/dump"), 6 * 1024 * MEGABYTE);
  truncateSync(join(root, "infra/out/image.tar"), 3 * MEGABYTE);
  const copyRoot = folderWith();

  await expect(copyOf(root, {}, copyRoot)).rejects.toMatchObject({
    code: "unsafe-start",
    message: expect.stringMatching(/6 GB, and the limit is 5 GB.* \.\.\/data \(6 GB\), out \(3 MB\)/),
    hint: expect.stringMatching(/--copy-exclude.*--copy-limit/),
  });
  expect(readdirSync(copyRoot)).toEqual([]);

  const scope = { copyExclude: ["../data"], copyInclude: ["../data/seed.json"] };
  expect(readdirSync((await copyOf(root, { scope })).twin("data"))).toEqual(["seed.json"]);
  await expect(copyOf(root, { scope: { ...scope, copyLimitBytes: MEGABYTE } })).rejects.toThrow("the limit is 1 MB");
  await expect(copyOf(root, { scope: { copyInclude: ["../typo"] } })).rejects.toMatchObject({ code: "usage" });
  truncateSync(join(root, "data/dump"), 2 ** 43);
  await expect(copyOf(root, { scope: { copyLimitBytes: 2 ** 50 } })).rejects.toMatchObject({
    message: expect.stringContaining(" free."),
    hint: expect.stringContaining("TMPDIR"),
  });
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

test("a linked scope leads to the copy, a read-only folder can be installed in, and the cache stays behind", async () => {
  const root = folderWith({
    ...REPOSITORY,
    ...{ "store/a/index.js": "", "infra/node_modules/fixed/index.js": "", "infra/node_modules/.cache/big": "" },
  });
  symlinkSync(join(root, "store"), join(root, "infra/node_modules/@scope"));
  chmodSync(join(root, "infra/node_modules/fixed"), 0o555);

  const { twin } = await copyOf(root);
  chmodSync(join(root, "infra/node_modules/fixed"), 0o755);

  expect(realpathSync(twin("infra/node_modules/@scope/a"))).toBe(twin("store/a"));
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

test("with no repository, the folders beside the project are copied too", async () => {
  const root = folderWith({
    "infra/Pulumi.yaml": "name: web\nruntime: nodejs\nstackConfigDir: ../config\n",
    "infra/package.json": { dependencies: { kit: "file:../kit" } },
    ...{ "kit/package.json": {}, "config/Pulumi.dev.yaml": "", "site/index.html": "" },
  });

  const { twin } = await copyOf(root);

  expect(["kit", "config", "site"].map((path) => realpathSync(twin(path)))).toEqual([
    twin("kit"),
    twin("config"),
    twin("site"),
  ]);
});

test("a project with no repository, among large and unrelated ones, is told how to do without them", async () => {
  const root = folderWith({ ...NODE, "films/one": "", "site/index.html": "" });
  truncateSync(join(root, "films/one"), 6 * 1024 * MEGABYTE);

  await expect(copyOf(root)).rejects.toMatchObject({ hint: expect.stringContaining("add --copy-exclude ..,") });

  const { twin } = await copyOf(root, { scope: { copyExclude: [".."], copyInclude: ["../site"] } });
  expect(readdirSync(twin("."))).toEqual(["infra", "site"]);
});

test("with no repository, folders further up are copied while they are small", async () => {
  const nested = Object.entries(NODE).map(([path, content]) => [`team/services/${path}`, content]);
  const root = folderWith({ ...Object.fromEntries(nested), "team/shared.json": "1", "films/one": "" });
  truncateSync(join(root, "films/one"), 1024 * MEGABYTE);

  const { copy, twin } = await copyOf(join(root, "team/services"));

  expect(["../shared.json", "../../films"].map((path) => existsSync(twin(path)))).toEqual([true, false]);
  expect(copy.notices).toEqual([{ kind: "project", message: expect.stringContaining("only a part of ../../..,") }]);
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

test("a Python copy's scripts and editable packages are its own", async () => {
  const outside = folderWith({ "lib/shared.py": "" });
  const root = folderWith({ "infra/requirements.txt": "" });
  const virtualenv = join(outside, "venv");
  writeFileSync(
    join(root, "infra/Pulumi.yaml"),
    `name: web\nruntime: { name: python, options: { virtualenv: ${virtualenv} } }\n`,
  );
  await run("python3", ["-m", "venv", "--without-pip", virtualenv]);
  const [version] = readdirSync(join(virtualenv, "lib"));
  writeFileSync(join(virtualenv, "lib", version, "site-packages/shared.pth"), `${outside}/lib\n`);
  const script = `#!/bin/sh\n'''exec' "${virtualenv}/bin/python" "$0"\n' '''\nimport shared, sys\nprint(shared.__file__, sys.prefix, sep="\\n")`;
  writeFileSync(join(virtualenv, "bin/where"), script, { mode: 0o755 });

  const { copyRoot, twin } = await copyOf(root);

  const { stdout } = await run(twin("infra/.venv/bin/where"), []);
  expect(stdout.trim().split("\n")).toEqual([join(copyRoot, outside, "lib/shared.py"), join(copyRoot, virtualenv)]);
});
