import { expect, test } from "vitest";
import { commitAll } from "../../support/git.mjs";
import { hopsOf, nameOf, TO_2 } from "../../support/reports.mjs";
import { resourceNamed, sandbox } from "../../support/sandbox.mjs";
import { IGNORE_PACKAGES, outcomeOf } from "./outcome.js";

const PROGRAM = `new acme.Widget("web", { size: 1 }); new (require("kit").Kit)("kit", { size: 1 });`;

const withKitOn = (version, own, more) =>
  sandbox({
    providers: { acme: [...new Set([own, "1.0.0", "1.1.0", "1.2.0", "2.0.0", "2.5.0", "3.0.0"])] },
    components: { kit: { "1.0.0": { "@pulumi/acme": version } } },
    dependencies: { "@pulumi/acme": own, kit: "1.0.0" },
    program: PROGRAM,
    ...more,
  });

const providerOf = (state, name) => resourceNamed(state, name).provider.split("::").at(-2);

test("a component that shares the program's SDK today, and keeps it, stays out of the hops", async () => {
  const box = await withKitOn("1.0.0", "1.0.0", {
    rules: [
      { versions: ">=2", set: { shape: "new" } },
      {
        versions: "1.0.0",
        method: "Diff",
        when: { path: "shape", is: "present" },
        fail: "the state is from a later version",
      },
    ],
  });
  const before = resourceNamed(await box.state(), "kit-widget");
  const to3 = ["--provider", "acme", "--to", "3.0.0", "--yes"];

  expect(await outcomeOf(box, ...to3)).toMatchObject({ status: "upgraded", notices: ["version kit-widget"] });

  const state = await box.state();
  expect(resourceNamed(state, "kit-widget")).toEqual(before);
  expect(providerOf(state, "web")).toBe("default_3_0_0");
  await box.pulumi("preview", "--expect-no-changes");
  expect((await outcomeOf(box, ...to3)).status).toBe("up-to-date");
  expect((await box.cli("status", "--check")).code).toBe(0);
});

test("within a major, the target reads neither a component's resources nor one with a `version:` option", async () => {
  const box = await withKitOn("1.0.0", "1.1.0", {
    program: `${PROGRAM} new acme.Widget("pinned", { size: 1 }, { version: "1.1.0" });`,
    rules: [{ versions: "1.2.0", set: { shape: "new" } }],
  });

  const { stack, notices } = await outcomeOf(box, "--provider", "acme", "--to", "1.2.0", "--yes");

  expect([stack.status, stack.hops[0].from, notices]).toEqual([
    "upgraded",
    "1.1.0",
    ["version kit-widget", "version pinned"],
  ]);
  const state = await box.state();
  const migrated = state.deployment.resources.filter(({ outputs }) => outputs?.shape).map(({ urn }) => nameOf(urn));
  expect(migrated).toEqual(["web"]);
  expect(["kit-widget", "pinned"].map((name) => providerOf(state, name))).toEqual(["default_1_0_0", "default_1_1_0"]);
});

test("a component on a newer release than the program does not make the program's bump look done", async () => {
  const box = await withKitOn("2.5.0", "1.0.0", { rules: [{ versions: "2.0.0", replace: "size" }] });
  expect((await outcomeOf(box, ...TO_2, "--dry-run")).anomalies).toEqual(["replace web size"]);
  await box.run("npm", "install", "@pulumi/acme@2.0.0");
  expect((await outcomeOf(box, "--dry-run")).anomalies).toEqual(["replace web size"]);

  box.setRules([]);
  const { stack } = await outcomeOf(box, "--yes");
  expect([stack.status, hopsOf({ stacks: [stack] })]).toEqual(["upgraded", ["2.0.0"]]);
  expect(providerOf(await box.state(), "kit-widget")).toBe("default_2_5_0");
});

test("a package that has components in the state and no provider is rehearsed", async () => {
  const box = await sandbox({
    providers: { acme: ["1.0.0"], parts: ["1.0.0", "2.0.0"] },
    files: IGNORE_PACKAGES,
    deploy: false,
    program: `
      const parent = new pulumi.ComponentResource("parts:index:Network", "network");
      new acme.Widget("db", { size: 1 }, { parent, protect: parts.version === "1.0.0" });`,
  });
  await commitAll(box.dir);
  await box.up();
  const blocked = { code: 7, anomalies: ["option db protect"] };

  expect((await outcomeOf(box, "--dry-run")).status).toBe("up-to-date");
  expect(await outcomeOf(box, "--provider", "parts", "--to", "2.0.0", "--dry-run")).toMatchObject(blocked);
  await box.run("npm", "install", "@pulumi/parts@2.0.0");
  expect(await outcomeOf(box, "--dry-run")).toMatchObject(blocked);

  await box.run("rm", "-rf", ".git");
  expect((await outcomeOf(box, "--dry-run")).code).toBe(11);
  expect(await outcomeOf(box, "--dry-run", "--from", "parts@1.0.0")).toMatchObject(blocked);
});
