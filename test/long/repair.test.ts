import { expect, test } from "vitest";
import { brief, hopsOf, ONE_HOP, planText, schemaOf, TO_2 } from "../support/reports.mjs";
import { resourceNamed, sandbox, WIDGET } from "../support/sandbox.mjs";

const [string, number] = [{ type: "string" }, { type: "number" }];
const RULE = { "acme:index:Rule": { type: "object", properties: { port: number } } };
const rule = { $ref: "#/types/acme:index:Rule" };

test("a failing hop is repaired from the schema, and what was learned works as a plan", async () => {
  const box = await sandbox({
    providers: ONE_HOP,
    program: `
      new acme.Widget("web", { size: 1 });
      new acme.Resource(acme.version === "1.0.0" ? "acme:old:Gear" : "acme:index:Gear", "gear", { size: 1 });`,
    rules: [
      { versions: "1.0.0", method: "Create", name: "web", set: { rules: [{ port: "80" }], limit: "" } },
      { versions: "2.0.0", type: "acme:old:Gear", fail: "unknown resource type" },
      { versions: "2.0.0", name: "web", when: { path: "rules", is: "list" }, fail: "expected an object" },
    ],
    schemas: [
      {
        schema: schemaOf(
          { [WIDGET]: { size: number, rule, limit: number }, "acme:index:Gear": { aliases: ["acme:old:Gear"] } },
          RULE,
        ),
      },
    ],
  });

  const found = await box.cli(...TO_2, "--dry-run", "--learn", "learned.yaml", "--json");
  expect(found.json.status, found.stdout).toBe("rehearsed");
  expect(found.json.stacks[0].hops[0].patches.map(({ id }) => id.replace(/-\w+$/, "")).sort()).toEqual([
    "repair-Gear",
    "repair-Widget",
  ]);

  const { json } = await box.cli(...TO_2, "--yes", "--no-repair", "--plans", "learned.yaml", "--json");
  expect(json.status).toBe("upgraded");
  const state = await box.state();
  expect(resourceNamed(state, "web").outputs).toEqual({ size: 1, rule: { port: 80 }, limit: null });
  expect(resourceNamed(state, "gear")).toMatchObject({
    type: "acme:index:Gear",
    urn: expect.stringContaining("::acme:index:Gear::"),
  });
  expect(box.writes()).toEqual([]);
});

test("the search finds a stop, or else says what is beyond repair and how far it got", async () => {
  const old = { path: "rules", is: "list" };
  const box = await sandbox({
    providers: { acme: ["1.0.0", "1.1.0", "1.2.0", "1.3.0", "2.0.0"] },
    rules: [{ versions: "1.0.0", method: "Create", set: { rules: [{ port: 80 }, { port: 443 }] } }],
    schemas: [{ schema: schemaOf({ [WIDGET]: { size: number, rules: rule } }, RULE) }],
  });
  const rejects = { versions: ">=1.2.0", when: old, fail: "expected an object" };

  box.setRules([rejects]);
  const [stuck] = (await box.cli(...TO_2, "--dry-run", "--json")).json.stacks;
  expect([stuck.status, brief(stuck.anomalies)]).toEqual([
    "blocked",
    ["error web", "schema-mismatch web outputs.rules"],
  ]);
  expect(stuck.anomalies[1].message).toContain("Found list of 2, wanted object");
  expect(stuck.notices).toContainEqual({
    kind: "repair",
    message: expect.stringContaining("The last release that worked is 1.1.0"),
  });

  box.setRules([rejects, { versions: "1.1.0", set: { rules: { port: 80 } } }]);
  const earlier = planText({ releases: ["0.9.0"] });
  box.write("learned.yaml", earlier);
  const { json } = await box.cli(...TO_2, "--dry-run", "--learn", "learned.yaml", "--json");
  expect(box.read("learned.yaml")).toContain(`${earlier}\n---\n`);
  expect([json.status, hopsOf(json)]).toEqual(["rehearsed", ["1.1.0", "2.0.0"]]);
  expect(hopsOf((await box.cli("path", ...TO_2, "--plans", "learned.yaml", "--json")).json)).toEqual([
    "1.1.0",
    "2.0.0",
  ]);
});

test("a program that fails on the target is told what to edit, and a provider's settings move in state and config", async () => {
  const program = (more = "") => `${more}\nnew acme.Widget("web", { size: 1, rules: [{ port: 80 }], legacy: "x" });`;
  const box = await sandbox({
    providers: ONE_HOP,
    program: program(`if (acme.version !== "1.0.0") throw "legacy does not exist";`),
    secrets: { "acme:apiKey": "hunter2" },
    schemas: [
      {
        versions: "1.0.0",
        schema: schemaOf({ [WIDGET]: { size: number, rules: { type: "array", items: rule }, legacy: string } }, RULE),
      },
      { schema: schemaOf({ [WIDGET]: { size: string, rule } }, RULE) },
    ],
  });
  const editsIn = ({ json }) =>
    json.stacks[0].notices
      .filter(({ kind }) => kind === "source-edit")
      .flatMap(({ message }) => /^index\.js:\d+: (.*?) in acme 2\.0\.0/.exec(message)?.[1] ?? [])
      .sort();
  const edits = ["Widget's legacy is not", "Widget's rules becomes rule and is an object", "Widget's size is a string"];

  const failed = await box.cli(...TO_2, "--dry-run", "--no-repair", "--json");
  expect([failed.code, editsIn(failed)]).toEqual([7, edits]);
  expect(failed.json.stacks[0].anomalies).toMatchObject([
    { kind: "error", message: expect.stringContaining("legacy does not exist") },
  ]);
  expect(editsIn(await box.cli("path", ...TO_2, "--schema-diff", "--json"))).toEqual(edits);

  box.setProgram(program());
  box.setRules([{ versions: "2.0.0", token: "hunter2" }]);
  const operations = [{ move: { from: "apiKey", to: "token" } }];
  box.write(
    "upgrade-stack.yaml",
    planText({
      patches: [{ id: "token", at: "2.0.0", reason: "Renamed.", types: ["pulumi:providers:acme"], operations }],
    }),
  );
  const { json } = await box.cli(...TO_2, "--yes", "--json");
  expect([json.status, json.files], JSON.stringify(json)).toEqual([
    "upgraded",
    ["package.json", "package-lock.json", "Pulumi.dev.yaml"],
  ]);
  expect((await box.pulumi("config", "get", "acme:token")).stdout.trim()).toBe("hunter2");
  expect(Object.keys(resourceNamed(await box.state(), "default_2_0_0").inputs)).not.toContain("apiKey");
});
