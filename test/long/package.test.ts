import { cpSync, existsSync, readdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { checkout } from "../support/environment.mjs";
import { deployGcpExample, EXAMPLE } from "../support/gcp-example.mjs";
import { gitHubFor } from "../support/github.mjs";
import { openProject } from "../support/project.mjs";
import { emptySandbox } from "../support/sandbox.mjs";

const CALLER = `
import { type Report, type UpgradeEvent, upgradeProject } from "upgrade-stack";
const seen: UpgradeEvent["type"][] = [];
const report: Report = await upgradeProject({ cwd: "nowhere", onEvent: (event) => seen.push(event.type) });
// @ts-expect-error The types are real, not \`any\`.
report.status = "unheard-of";
console.log(report.error?.code, seen.join());
`;

let box;
let source;
let example;
let close;

beforeAll(async () => {
  box = await emptySandbox({ passphrase: true, realRegistry: true, cleanup: (closer) => (close = closer) });
  example = await deployGcpExample(box);

  // A repository of the files as they are now, so that building the package leaves the checkout alone.
  source = openProject(box, "source");
  const listing = await source.run("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", {
    cwd: checkout,
  });
  for (const file of listing.stdout.split("\0").filter((each) => each && existsSync(join(checkout, each)))) {
    cpSync(join(checkout, file), join(source.dir, file));
  }
  await source.run(
    "sh",
    "-ec",
    "git init && git add . && git -c user.name=Test -c user.email=test@example.com commit -m Source",
  );
});
afterAll(() => close?.());

async function tarball() {
  symlinkSync(join(checkout, "node_modules"), join(source.dir, "node_modules"));
  await source.run("npm", "pack", "--pack-destination", box.root);
  return join(box.root, `upgrade-stack-${source.readJson("package.json").version}.tgz`);
}

test.each([
  ["npm pack", tarball],
  ["a git URL", () => `git+file://${source.dir}`],
])("installed from %s, the command upgrades the example and the library has its types", async (origin, specifier) => {
  const user = openProject(box, `user of ${origin}`);
  user.write("package.json", { name: "user", private: true, type: "module" });
  await user.run("npm", "install", await specifier());

  for (const unwanted of ["upgrade-stack/test", "upgrade-stack/src", "upgrade-stack/demo", "@temporalio"]) {
    expect(user.exists(`node_modules/${unwanted}`), unwanted).toBe(false);
  }
  expect(user.exists("node_modules/upgrade-stack/LICENSE")).toBe(true);

  const command = join(user.dir, "node_modules", ".bin", "upgrade-stack");
  const report = JSON.parse(
    (await example.run(command, "--provider", "gcp", "--to", "8.3.1", "--yes", "--json")).stdout,
  );
  expect(report.status).toBe("upgraded");
  expect(report.stacks[0].hops[0].patches).toContainEqual(
    expect.objectContaining({ id: "forwarding-rule-registrations" }),
  );
  await example.run(command, "rollback", "--yes");
  expect(example.installedVersion("@pulumi/gcp", EXAMPLE)).toBe("6.67.1");

  user.write("caller.ts", CALLER);
  const tsc = join(checkout, "node_modules", ".bin", "tsc");
  await user.run(tsc, "--strict", "--skipLibCheck", "--module", "nodenext", "--target", "es2022", "caller.ts");
  expect((await user.run(process.execPath, "caller.js")).stdout).toBe("usage finished\n");
});

test("the action builds the command from its own files, and puts nothing in the project", async () => {
  const actionPath = join(box.root, "action");
  await source.run("git", "clone", ".", actionPath);
  const project = openProject(box, "user of the action");
  const github = gitHubFor({ ...box, ...project }, { actionPath });

  const { log } = await github.runAction({ install: "false" });

  // With no project there, the built command reports that.
  expect(github.comments(), log).toMatchObject([{ body: expect.stringContaining("Pulumi.yaml") }]);
  expect(readdirSync(project.dir)).toEqual([]);
});
