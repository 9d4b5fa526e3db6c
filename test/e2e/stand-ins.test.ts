import { expect, test } from "vitest";
import { providerVersions, resourceNamed, sandbox } from "../support/sandbox.mjs";

test("the stand-ins deploy, drift and refresh like an honest provider", async () => {
  const box = await sandbox({
    components: { kit: { "1.0.0": { "@pulumi/acme": "1.0.0" } } },
    dependencies: { "@pulumi/acme": "^2.0.0", kit: "1.0.0" },
    secrets: { password: "canary-1" },
    program: `
      new acme.Widget("web", { size: 1, ports: [80], password: new pulumi.Config().requireSecret("password") });
      new acme.Widget("old", { size: 1 }, { provider: new acme.Provider("explicit") });
      new (require("kit").Kit)("kit", { size: 1 });`,
  });
  box.cloud.drift("web", { size: 2 });
  box.cloud.vanish("old");
  box.setRules([{ versions: "2.x", when: { path: "ports", is: "list" }, unwrap: "ports" }]);

  await box.pulumi("refresh", "--yes", "--skip-preview");

  const state = await box.state();
  expect(providerVersions(state, "acme").sort()).toEqual(["1.0.0", "2.0.0"]);
  expect(resourceNamed(state, "web").outputs).toMatchObject({
    size: 2,
    ports: 80,
    password: { plaintext: '"canary-1"' },
  });
  expect(() => resourceNamed(state, "old")).toThrow();
  expect(box.calls({ method: "Read", version: "1.0.0" })).toMatchObject([{ name: "kit-widget", backend: "real" }]);
  expect(box.writes()).toEqual([]);
  expect(box.filesContaining("canary-1")).toEqual([]);
});

test("rules make a version of the provider stand-in fail or ask for a replacement", async () => {
  const box = await sandbox({
    rules: [
      { versions: ">=2", method: "Diff", times: 1, fail: "cannot read size {{size}}" },
      { versions: ">=2", backend: "real", replace: "size" },
    ],
  });
  await box.run("npm", "install", "@pulumi/acme@2.0.0");
  const before = box.digest();

  const failed = await box.pulumi("preview", { check: false });
  const { steps } = JSON.parse((await box.pulumi("preview", "--json")).stdout);

  expect(failed.stdout).toContain("cannot read size 1");
  expect(steps).toContainEqual(expect.objectContaining({ op: "replace", replaceReasons: ["size"] }));
  expect(box.digest()).toEqual(before);
});

test("the language host stand-in reports a program's error", async () => {
  const box = await sandbox({ program: 'throw new Error("bad program");', deploy: false });

  await expect(box.pulumi("preview")).rejects.toThrow("Error: bad program");
});
