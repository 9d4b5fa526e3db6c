import { lstatSync, readdirSync, renameSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { bookmarkOf, otherWritesSince } from "../../../src/pulumi/other-writers.js";
import { StackStore } from "../../../src/pulumi/stack-store.js";
import { ROLLBACK, sharedSandbox, UPGRADE } from "../../support/faults.mjs";
import { digest } from "../../support/files.mjs";
import { openProgram } from "../../support/program.js";
import { providerVersions, resourceNamed } from "../../support/sandbox.mjs";
import { commandsIn, paste } from "../../support/shims.mjs";

const PRODUCTION = { env: { NODE_ENV: "production" } };
const WEB = 'new acme.Widget("web", { size: 1, key: pulumi.secret("hunter2") });';

const box = sharedSandbox({ stacks: ["dev", "prod"] }, async () => {
  for (const name of ["linter", "unsaved"]) box.registry.publish({ manifest: { name, version: "1.0.0" }, files: {} });
  await box.run("npm", "install", "--save-dev", "linter");
  box.original = await box.contents();
});

test("development, unsaved and linked packages come back exactly, and an edited program is warned of", async () => {
  await box.run("npm", "install", "--no-save", "unsaved");
  box.write("../library/package.json", { name: "library", version: "1.0.0" });
  symlinkSync(join(box.root, "library"), join(box.dir, "node_modules/library"));
  box.setProgram(`if (acme.version === "1.0.0") throw new Error("acme.Gadget is not a constructor");\n${WEB}`);
  const before = await box.contents();

  const { json } = await box.cli(...UPGRADE, PRODUCTION);

  expect([json.status, box.installedVersion("linter")], json.error?.message).toEqual(["upgraded", "1.0.0"]);
  const kept = Object.values(digest(box.root, [json.run.directory]));
  expect(kept, "only what changed is kept").not.toContain(before.files["project/node_modules/linter/package.json"]);

  const undone = await box.cli(...ROLLBACK, PRODUCTION);

  expect(await box.contents()).toEqual(before);
  expect([undone.code, undone.json.restored]).toEqual([0, { differences: [], overwritten: [] }]);
  expect(undone.json.notices).toMatchObject([
    { message: expect.stringMatching(/^dev is back on acme 1.0.0, where the program fails.*Gadget.*revert those/s) },
  ]);
  expect(readdirSync(json.run.directory)).not.toContain("packages");
});

test("a run that undoes itself warns of what an edited program would do on the old version", async () => {
  box.setProgram(WEB.replace("size: 1", 'size: acme.version === "1.0.0" ? undefined : 1'));
  box.setRules([{ versions: "2.0.0", backend: "real", replace: "size" }]);

  const { code, stdout } = await box.cli(...UPGRADE.slice(0, -1));

  expect([code, stdout]).toEqual([7, expect.stringContaining("Everything is as it was.")]);
  expect(stdout).toContain("dev is back on acme 1.0.0, where the next `up` would make changes: update web.");
});

test("printed commands work as pasted, and a killed run is found without its --runs-dir", async () => {
  renameSync(join(box.dir, "node_modules"), join(box.root, "shared packages"));
  symlinkSync(join(box.root, "shared packages"), join(box.dir, "node_modules"));
  symlinkSync("project", join(box.root, 'it\'s "here"'));
  renameSync(join(box.dir, "Pulumi.dev.yaml"), join(box.dir, "my $dev.yaml"));
  const before = await box.contents();
  const above = { cwd: ".." };
  const place = ["--cwd", 'it\'s "here"', "--runs-dir", "../our 'runs'"];
  const words = [...UPGRADE, ...place, "--config-file", "my $dev.yaml"];
  box.setRules([{ backend: "real", method: "Check", hang: true }]);
  const upgrade = box.start(...words, above);
  await box.waitForCall({ backend: "real", method: "Check" });
  upgrade.kill("SIGKILL");
  await upgrade.result;
  box.setRules([]);

  const [line] = commandsIn((await box.cli(...words, above)).stderr, "upgrade-stack rollback");
  expect(commandsIn((await box.cli("history", ...place, above)).stdout, "upgrade-stack")).toEqual([line]);
  expect((await box.cli(...UPGRADE)).json.error.code).toBe("unfinished-run");
  const { code, stdout, stderr } = await paste(box, line, above);

  expect([code, stdout], stderr).toEqual([0, expect.stringMatching(/^rolled-back: Run \S+ is undone; restored/)]);
  expect(await box.contents()).toEqual(before);
  expect(lstatSync(join(box.dir, "node_modules")).isSymbolicLink()).toBe(true);
  expect(box.exists(".upgrade-stack")).toBe(false);
  const [list] = commandsIn((await box.cli("status", "--stack", "none", ...place, above)).stderr, "pulumi");
  expect((await paste(box, list, above)).stdout).toContain("prod");
});

test("what the backend stores is what a rollback expects, and a run with no saved packages installs them", async () => {
  // This backend adds a field to what it is given, and stamps each export with the time.
  const shim = box.read("../bin/pulumi");
  const altering = `case "$(pwd -P) $*" in
  "${box.dir} "*"stack import"*) sed 's/"custom":true/&,"retainOnDelete":true/g' | '${box.bin}/plain' "$@"; exit;;
  "${box.dir} "*"stack export"*) '${box.bin}/plain' "$@" | sed "s/\\"time\\": \\"[^\\"]*/\\"time\\": \\"$(date -u +%FT%T.%NZ)/"; exit;;
esac
exec '${box.bin}/plain' "$@"`;
  writeFileSync(join(box.bin, "plain"), shim, { mode: 0o755 });
  box.write("../bin/pulumi", `#!/bin/sh\n${altering}\n`);
  const { json } = await box.cli(...UPGRADE).finally(() => box.write("../bin/pulumi", shim));
  expect(json.status, json.error?.message).toBe("upgraded");
  expect(resourceNamed(await box.state(), "web").retainOnDelete).toBe(true);
  expect(commandsIn(json.notices[0].message, "upgrade-stack")).toEqual([
    "upgrade-stack --stack prod --provider acme --to 2.0.0",
  ]);

  // Earlier releases saved no packages, and under NODE_ENV=production removed the development ones.
  const file = join(json.run.directory, "run.json");
  const record = box.readJson(file);
  box.write(file, { ...record, packages: { ...record.packages, folders: undefined } });
  for (const folder of [join(json.run.directory, "packages"), join(box.dir, "node_modules/linter")])
    rmSync(folder, { recursive: true });
  const { code, stdout } = await box.cli("rollback", "--yes", PRODUCTION);

  expect([code, stdout]).toEqual([
    0,
    expect.stringMatching(/installed again.*is undone; .*1 thing could not be checked/s),
  ]);
  expect(await box.contents()).toEqual(box.original);
});

test("a write just before the import is reported, and the printed command brings it back", async () => {
  const upgrade = box.start(...UPGRADE.slice(0, -1));
  await box.shims.hold("stack import");
  await box.editState(({ resources }) => {
    resources.at(-1).protect = true;
  });
  const { resources } = await box.contents();
  box.shims.release();

  const { code, stdout, stderr } = await upgrade.result;

  expect([code, stderr]).toEqual([1, expect.stringContaining("which has overwritten a write to dev")]);
  expect(stdout).toContain("Someone else's write to dev is lost");
  expect(stdout).not.toContain("as it was");
  expect(providerVersions(await box.state(), "acme")).toEqual(["1.0.0"]);
  expect(box.filesContaining("hunter2")).not.toContainEqual(expect.stringContaining(".upgrade-stack"));
  await paste(box, commandsIn(stderr, "pulumi stack import").join("\n"));
  expect(await box.contents()).toEqual({ ...box.original, resources });
});

test("a bucket's history shows an update since the bookmark, and no import", async () => {
  box.useEnv();
  const { pulumi, project } = (await openProgram(box.dir)).checkout;
  const store = new StackStore(pulumi, { cwd: box.dir }, "dev");
  // A bucket keeps the same history as a folder, but its files are out of reach.
  const mark = await bookmarkOf(store, { project, url: async () => "s3://bucket" });

  await store.import(await store.exportRaw());
  expect(await otherWritesSince(store, mark)).toBeUndefined();
  await box.pulumi("refresh", "--yes", "--skip-preview");
  expect(await otherWritesSince(store, mark)).toEqual({
    earlier: { description: expect.stringMatching(/^the refresh of [^,]+$/) },
  });
});
