import { expect, test } from "vitest";
import { brief, ONE_HOP, upgradeTo } from "../../support/reports.mjs";
import { sandbox } from "../../support/sandbox.mjs";
import { messagesOf, outcomeOf } from "./shared.js";

test("--bisect leads from a release whose function fails to one whose function works", async () => {
  const box = await sandbox({
    providers: { acme: ["1.0.0", "1.1.0", "1.2.0"] },
    program: `const image = pulumi.runtime.invoke("acme:index:getImage", { name: "base" }, { version: acme.version });
new acme.Widget("web", { image: image.then(({ name }) => name) });`,
    rules: [{ versions: "1.1.0", method: "Invoke", fail: "no such image" }],
  });

  const blocked = await upgradeTo("acme", "1.1.0")(box, "--dry-run", "--bisect");

  expect(blocked.anomalies, blocked.stdout).toMatchObject([{ message: expect.stringContaining("no such image") }]);
  expect(messagesOf(blocked.json.notices, "newer-release")).toEqual([expect.stringContaining("1.2.0")]);
  // The stack is on 1.0.0, so that release is neither tried nor advised.
  expect(blocked.bisection).toEqual({
    provider: "acme",
    brings: "1.1.0",
    lastSeen: "1.1.0",
    after: "1.2.0",
    exact: true,
    tried: ["1.2.0"],
  });
});

test("a project that refreshes with each update is rehearsed with that refresh too", async () => {
  const box = await sandbox({ providers: ONE_HOP });
  // Version 2 cannot read what its own first read has stored.
  box.setRules([
    { versions: "2", set: { migrated: true } },
    { versions: "2", method: "Read", when: { path: "migrated" }, fail: "cannot decode the state" },
  ]);
  expect((await outcomeOf(box, "--dry-run")).status).toBe("rehearsed");

  box.write("Pulumi.yaml", `${box.read("Pulumi.yaml")}options: { refresh: always }\n`);
  const { code, anomalies, stdout } = await outcomeOf(box, "--dry-run");

  expect([code, brief(anomalies)], stdout).toEqual([7, ["error web"]]);
});
