// A package of components pins a provider of its own. `parts` runs as a plugin under the engine, as awsx and eks do, and
// `kit` runs in the program's process, as awsx 0.40 did.
import { expect, test } from "vitest";
import { commitAll } from "../../support/git.mjs";
import { emptySandbox, resourceNamed, sandbox, WIDGET } from "../../support/sandbox.mjs";
import { commandsIn, paste } from "../../support/shims.mjs";
import { remoteComponentPackage } from "../../support/stand-ins/fixture-packages.mjs";
import { IGNORE_PACKAGES, outcomeOf } from "./outcome.js";

const ACME = ["1.0.0", "1.1.0", "2.0.0", "2.1.0", "2.5.0", "3.0.0"];
const PINS = { "1.0.0": "1.1.0", "2.0.0": "2.0.0", "2.1.0": "2.1.0", "3.0.0": "3.0.0" };

/** acme 2 migrates a resource when it reads it, and cannot plan for one that it has not read. */
const NEEDS_HOP = [
  { versions: ">=2", set: { shape: "new" } },
  { versions: ">=2", method: "Diff", when: { path: "shape", is: "absent" }, fail: "the state is not migrated" },
];

async function withParts(program) {
  const box = await emptySandbox({ providers: { acme: ACME }, rules: NEEDS_HOP });
  for (const [version, pinned] of Object.entries(PINS)) {
    box.registry.publish(remoteComponentPackage("parts", version, "acme", pinned));
    box.installComponentPlugin("parts", version, { type: WIDGET, version: pinned });
  }
  const project = await box.addProject("project", {
    dependencies: { "@pulumi/acme": "1.0.0", "@pulumi/parts": "1.0.0" },
    program: `${program} new (require("@pulumi/parts").Kit)("net", { size: 1 });`,
  });
  return { ...box, ...project };
}

const versionsOf = async (box, ...names) => {
  const state = await box.state();
  return names.map((name) => /default_(\w+)/.exec(resourceNamed(state, name).provider)[1].replaceAll("_", "."));
};
const hopsIn = ({ hops }) => hops.map(({ provider, from, version }) => `${provider} ${from} ${version}`);

test("an upgrade names the package that holds resources back, and its command moves them to what that package pins", async () => {
  const box = await withParts(`new acme.Widget("web", { size: 1 });`);
  const toAcme = ["--provider", "acme", "--to", "2.5.0", "--json"];
  const heldBack = ({ json }) => json.notices.filter(({ kind }) => kind === "held-back").map(({ message }) => message);

  const forecast = await box.cli("path", ...toAcme);
  const upgraded = await box.cli(...toAcme, "--yes");

  expect([upgraded.json.status, await versionsOf(box, "web", "net-child")], upgraded.stdout).toEqual([
    "upgraded",
    ["2.5.0", "1.1.0"],
  ]);
  expect(heldBack(upgraded)).toEqual([
    expect.stringContaining("parts 1.0.0 holds 1 resource on acme 1.1.0. parts 2.1.0 goes with acme 2.5.0."),
  ]);
  expect(heldBack(forecast)).toEqual(heldBack(upgraded));
  expect((await box.cli("status", "--check")).code).toBe(0);

  const [command] = commandsIn(heldBack(upgraded)[0], "upgrade-stack");
  const followed = await paste(box, `${command} --yes --json`);

  expect(hopsIn(JSON.parse(followed.stdout).stacks[0]), followed.stdout).toContain("acme 1.1.0 2.1.0");
  expect(await versionsOf(box, "web", "net-child")).toEqual(["2.5.0", "2.1.0"]);
  expect(["acme", "parts"].map((name) => box.installedVersion(`@pulumi/${name}`))).toEqual(["2.5.0", "2.1.0"]);
  await box.pulumi("preview", "--expect-no-changes");
  expect((await box.cli("status", "--check")).code).toBe(0);
});

test("moving the package alone takes the program's provider along, through each major", async () => {
  const box = await withParts(`new acme.Widget("web", { size: 1 });`);

  const { status, stack, stdout } = await outcomeOf(box, "--provider", "parts", "--to", "3.0.0", "--yes");

  expect(status, stdout).toBe("upgraded");
  expect(hopsIn(stack)).toEqual(expect.arrayContaining(["acme 1.0.0 2.5.0", "acme 2.5.0 3.0.0"]));
  expect([...(await versionsOf(box, "web", "net-child")), box.installedVersion("@pulumi/acme")]).toEqual([
    "3.0.0",
    "3.0.0",
    "3.0.0",
  ]);
  await box.pulumi("preview", "--expect-no-changes");
});

test("`status --check` passes a stack whose only resources a package holds, and fails once that package is bumped", async () => {
  const box = await withParts("");

  await box.run("npm", "install", "@pulumi/acme@2.5.0");
  expect(await box.cli("status", "--check")).toMatchObject({ code: 0 });
  await box.run("npm", "install", "@pulumi/parts@2.1.0");
  expect(await box.cli("status", "--check")).toMatchObject({ code: 7 });

  const { status, stdout } = await outcomeOf(box, "--yes");
  expect(status, stdout).toBe("upgraded");
  await box.pulumi("preview", "--expect-no-changes");
  expect(await box.cli("status", "--check")).toMatchObject({ code: 0 });
});

test("a package with no plugin is upgraded by its name, with its advisories and the provider that it needs", async () => {
  const box = await sandbox({
    providers: { acme: ["1.0.0", "2.0.0"] },
    components: {
      kit: {
        "1.0.0": { "@pulumi/acme": "1.0.0" },
        "1.1.0": { "@pulumi/acme": "1.0.0" },
        "2.0.0": { "@pulumi/acme": "2.0.0" },
      },
    },
    dependencies: { "@pulumi/acme": "1.0.0", kit: "1.0.0" },
    files: IGNORE_PACKAGES,
    program: `new (require("kit").Kit)("kit", { size: 1 });`,
    rules: NEEDS_HOP,
  });
  const advisory = { id: "new-layout", at: "1.1.0", reason: "Kits are laid out anew.", types: ["kit:index:Kit"] };
  box.write("upgrade-stack.yaml", { formatVersion: 1, provider: "kit", advisories: [advisory] });
  await commitAll(box.dir);
  expect((await outcomeOf(box, "--dry-run")).status).toBe("up-to-date");

  const minor = await outcomeOf(box, "--provider", "kit", "--to", "1.1", "--yes");
  expect([minor.status, minor.stack.hops, box.installedVersion("kit")], minor.stdout).toEqual([
    "upgraded",
    [],
    "1.1.0",
  ]);
  expect(minor.stack.advisories).toMatchObject([{ id: "new-layout" }]);

  const major = await outcomeOf(box, "--provider", "kit", "--to", "2", "--yes");
  expect([major.status, hopsIn(major.stack)], major.stdout).toEqual(["upgraded", ["acme 1.0.0 2.0.0"]]);
  await box.pulumi("preview", "--expect-no-changes");
});
