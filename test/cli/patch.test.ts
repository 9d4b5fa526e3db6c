import { mkdirSync, statSync } from "node:fs";
import { expect, test } from "vitest";
import { encrypted, seal } from "../../src/core/state/secrets.js";
import { WIDGET, widget } from "../core/patch/fixtures.js";
import { builtCli } from "../support/environment.mjs";
import { run } from "../support/run.mjs";
import { offline, PATCH, PATH, PLAN, stateWith } from "./offline.js";

const WITH_SCHEMA = [...PATCH, "--schema", "schema.json"];
const schemaOf = (properties) => ({ name: "acme", resources: { [WIDGET]: { properties } } });

test("patch applies what is due and nothing else, to a private file, and again changes nothing", async () => {
  const rest = { size: 1, key: encrypted("v1:abc") };
  const { json, read, path } = offline({
    "state.json": { ...stateWith({ rule: seal(["canary"]), ...rest }), future: true },
    "out.json": "a file that all may read",
    "upgrade-stack.yaml": PLAN.replace("unwrapList }", "unwrapList }, retargetProvider: { version: 2.0.0 }"),
  });
  const first = await json(...PATCH);

  expect(first).toMatchObject({ code: 0, document: { status: "upgraded", files: ["out.json"] } });
  expect(first.stdout + first.stderr).not.toContain("canary");
  expect(read("out.json")).toEqual({ ...stateWith({ rule: seal("canary"), ...rest }), future: true });
  expect(statSync(path("out.json")).mode & 0o777).toBe(0o600);

  const second = await json(...PATCH.with(2, "out.json").with(-1, "again.json"));
  expect(second).toMatchObject({ code: 0, document: { status: "up-to-date" } });
  expect(read("again.json")).toEqual(read("out.json"));
});

test.each([
  ["a patch", PATCH, { rule: encrypted("v1:abc") }],
  ["a repair", WITH_SCHEMA, { policy: { key: encrypted("v1:abc") } }],
])("%s that needs an encrypted value exits 7 and writes nothing", async (_, words, outputs) => {
  const { cli, snapshot } = offline({
    "state.json": stateWith(outputs),
    "schema.json": schemaOf({ policy: { type: "string" } }),
  });
  const before = snapshot();
  const { code, stdout } = await cli(...words);

  expect(code).toBe(7);
  expect(stdout).toContain("would have to read an encrypted value");
  expect(snapshot()).toEqual(before);
});

test.each([
  ["string", 0, []],
  ["boolean", 7, [{ kind: "schema-mismatch", paths: ["outputs.name"] }]],
])("--schema repairs what it can; with a %s wanted for a name it exits %i", async (type, code, anomalies) => {
  const { json, read } = offline({
    "state.json": stateWith({ rule: [{ port: 80 }], size: 1, name: "web" }),
    "schema.json": schemaOf({ rule: { type: "object" }, size: { type: "string" }, name: { type } }),
  });
  expect(await json(...WITH_SCHEMA)).toMatchObject({ code, document: { stacks: [{ anomalies }] } });
  expect(read("out.json")).toEqual(stateWith({ rule: { port: 80 }, size: "1", name: "web" }));
});

test("patch warns that an import would erase pending operations", async () => {
  const state = stateWith({ rule: [] });
  state.deployment.pending_operations = [{ type: "creating", resource: widget("new") }];
  const { stdout } = await offline({ "state.json": state }).cli(...PATCH);
  expect(stdout).toContain("pending operations, which an import erases");
});

test("an output that is not a regular file is refused, and the stack is not called upgraded", async () => {
  const { json, path } = offline();
  mkdirSync(path("out.json"));
  expect(await json(...PATCH)).toMatchObject({
    code: 2,
    document: {
      status: "failed",
      stacks: [{ status: "failed" }],
      error: { message: "out.json: cannot be written: it is not a regular file" },
    },
  });
});

test("a value that only the schema marks secret is repaired, and not shown", async () => {
  const { cli, read } = offline({
    "state.json": stateWith({ login: [{ pin: 8231, password: "canary" }] }),
    "schema.json": {
      ...schemaOf({ login: { $ref: "#/types/acme:index:Login" } }),
      types: {
        "acme:index:Login": {
          type: "object",
          properties: { pin: { type: "number", secret: true }, password: { type: "string", secret: true } },
        },
      },
    },
  });

  const { stdout } = await cli(...WITH_SCHEMA);

  expect(read("out.json")).toEqual(stateWith({ login: { pin: 8231, password: "canary" } }));
  expect(stdout).toContain("[secret]");
  expect(stdout).not.toMatch(/canary|8231/);
});

test.each([
  ["path", [...PATH, "--to", "3.1.0"]],
  ["patch", PATCH],
])("%s shows no credential of the environment in an edit", async (_, words) => {
  const cwd = offline({ "state.json": stateWith({ rule: ["canary-key"] }) }).path(".");

  const { stdout } = await run(process.execPath, [builtCli, ...words], { cwd, env: { ACME_TOKEN: "canary-key" } });

  expect(stdout).toContain("outputs.rule: [[secret]] → [secret]");
});
