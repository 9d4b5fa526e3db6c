import { expect, test } from "vitest";
import { encrypted } from "../../src/core/state/secrets.js";
import { urn, WIDGET } from "../core/patch/fixtures.js";
import { offline, PATH, stateWith } from "./offline.js";

test("path gives the hops and patches as a document, takes 3.10 as text, and writes nothing", async () => {
  const { json, snapshot } = offline();
  const before = snapshot();
  const { code, document, stderr } = await json(...PATH, "--to", "3.10");

  expect({ code, stderr }).toEqual({ code: 0, stderr: "" });
  expect(document).toMatchObject({ formatVersion: 1, targets: [{ provider: "acme", to: "3.10.2" }] });
  expect(document.stacks).toMatchObject([{ project: "app", name: "dev", anomalies: [], pendingChanges: [] }]);
  expect(document.stacks[0].hops).toMatchObject([
    { from: "1.0.0", version: "2.0.0", patches: [{ id: "one-rule", urn: urn(WIDGET, "web") }] },
    { from: "2.0.0", version: "3.10.2", patches: [] },
  ]);
  expect(snapshot()).toEqual(before);
});

test("path shows each stop's reason and each edit, with a name's escapes as text", async () => {
  const { cli } = offline({ "state.json": stateWith({ rule: [] }, "web\u001b[2J") });
  const { stdout } = await cli(...PATH, "--to", "3.1.0");

  expect(stdout).toContain("acme 1.0.0 → 2.0.0  It reads both shapes.");
  expect(stdout).toContain("outputs.rule: [] → null");
  expect(stdout).toContain("web\\u001b[2J");
  expect(stdout).not.toContain("\u001b");
});

test("path says what an encrypted value kept it from checking", async () => {
  const { json } = offline({ "state.json": stateWith({ rule: encrypted("v1:abc") }) });
  const { document } = await json(...PATH, "--to", "3.1.0");
  expect(document.stacks[0].notices).toMatchObject([{ kind: "not-checked", urn: urn(WIDGET, "web") }]);
});

test("a blocked target exits 7 and names the release to take", async () => {
  const { code, stdout } = await offline().cli(...PATH, "--to", "3.5.0");
  expect(code).toBe(7);
  expect(stdout).toContain("Use 3.10.2 instead.");
});

test("--plans overrides the project's plan, and files are found from --cwd", async () => {
  const { json } = offline({
    "deep/state.json": stateWith({}),
    "deep/more/a.yml": "formatVersion: 1\nprovider: acme\nstops: [{ id: through-two, version: 2.2.0, reason: Mine. }]",
    "Pulumi.yaml": "name: app\nruntime: yaml\n",
  });
  const { document } = await json(...PATH, "--to", "latest", "-C", "deep", "--plans", "more");
  expect(document.stacks[0].hops.map(({ version }) => version)).toEqual(["2.2.0", "3.10.2"]);
});

test.each([
  ["provider: amce", "The project's plan for amce does not apply: no stack of this run uses that provider."],
  ["provider: acme\npackaging: terraform", expect.stringContaining("plan for acme (packaging: terraform) does not")],
  [
    "provider: acme\nblocked: [{ id: bad, versions: 2.0.0, types: [acme:index:Wigdet], reason: No. }]",
    "The project's rule bad does not apply: no stack of this run holds acme:index:Wigdet.",
  ],
])("the project's own plan is pointed out where it matches nothing: %j", async (body, message) => {
  const plan = `formatVersion: 1\n${body}\n`;
  const own = await offline({ "upgrade-stack.yaml": plan }).json(...PATH, "--to", "2.0.0");
  const shared = await offline({ "shared.yaml": plan }).json(...PATH, "--to", "2.0.0", "--plans", "shared.yaml");

  expect([own.code, own.document.notices]).toEqual([0, [{ kind: "project", message }]]);
  expect([shared.code, shared.document.notices]).toEqual([0, []]);
});
