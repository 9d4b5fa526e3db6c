import { truncateSync } from "node:fs";
import { expect, test } from "vitest";
import { patchExport } from "../../src/actions/patch.js";
import { allowancesAsPlan, allowancesFor } from "../../src/core/advice/new-allowances.js";
import { MAX_STATE_BYTES, MAX_YAML_BYTES } from "../../src/system/files.js";
import { urn, WIDGET } from "../core/patch/fixtures.js";
import { builtCli } from "../support/environment.mjs";
import { run } from "../support/run.mjs";
import { offline, PATCH, PLAN } from "./offline.js";

const UPGRADE = ["--provider", "acme", "--to", "3.1.0"];

test.each([
  ["an unknown flag", [...PATCH, "--force"], {}, "Unknown argument: force"],
  ["a version with an escape", PATCH.with(6, "\u009b2J"), {}, '"\\u009b2J" is not a version'],
  ["a size with no unit", [...UPGRADE, "--copy-limit", "20"], {}, '--copy-limit "20" is not a size'],
  ["no terminal and no --yes", UPGRADE, {}, "no terminal to ask"],
  ["a broken state", PATCH, { "state.json": '{\n"key": canary}' }, "state.json: not valid JSON at line 2, column 8"],
  ["a misspelt plan", PATCH, { "upgrade-stack.yaml": `${PLAN}stop: 1` }, 'upgrade-stack.yaml:20:1: unknown key "stop"'],
])("%s gets one message and exit 2, and changes nothing", async (_, words, files, message) => {
  const { cli, snapshot } = offline(files);
  const before = snapshot();
  const { code, stdout, stderr } = await cli(...words);

  expect({ code, stdout }).toEqual({ code: 2, stdout: "" });
  expect(stderr).toMatch(/^error: .*\n( {2}.*\n)?$/);
  expect(stderr).toContain(message);
  expect(stderr).not.toContain("canary");
  expect(snapshot()).toEqual(before);
});

test.each([
  [["--bogus"], "usage"],
  [PATCH.with(2, "absent.json"), "bad-input"],
])("--json prints its document when %j fails", async (words, code) => {
  expect(await offline().json(...words)).toMatchObject({
    code: 2,
    document: { formatVersion: 1, status: "failed", targets: expect.any(Array), stacks: [], error: { code } },
  });
});

// The command only prints what this returns, so the many cases need no process each.
function patchIn({ path }, options) {
  const targets = [{ provider: "acme", to: "3.1.0" }];
  return patchExport({ cwd: path("."), state: "state.json", out: "out.json", targets, ...options });
}

const target = (provider, to) => ({ targets: [{ provider, to }] });
const DEEP = "[".repeat(20_000) + "]".repeat(20_000);
const LAUGHS = Array.from({ length: 30 }, (_, n) => `k${n + 1}: &a${n + 1} [*a${n}, *a${n}]`).join("\n");
const SCHEMA = { schema: "schema.json" };

test.each([
  [{ "state.json": Buffer.from("\uFEFF{}", "utf16le") }, {}, /state\.json: .*utf-8/i],
  [{ "state.json": DEEP }, {}, /state\.json: nested more than 200/],
  [{}, { state: "." }, /directory/],
  [{ "upgrade-stack.yaml": `a: ${DEEP}` }, {}, /upgrade-stack\.yaml:1:\d+: /],
  [{ "upgrade-stack.yaml": "a: &a [*a]" }, {}, /upgrade-stack\.yaml:1:1: /],
  [{ "upgrade-stack.yaml": `k0: &a0 [1]\n${LAUGHS}` }, {}, /upgrade-stack\.yaml:1:1: .*alias/],
  [{}, { plans: ["absent.yaml"] }, /absent\.yaml: no such file/],
  [{ "schema.json": "{\n  resources" }, SCHEMA, /schema\.json: not valid JSON at line 2, column 3/],
  [{ "schema.json": DEEP }, SCHEMA, /schema\.json: nested more than 200/],
  [{ "schema.json": {} }, SCHEMA, /schema\.json: not a package schema/],
  [{ "schema.json": { name: "gcp", resources: {} } }, SCHEMA, /schema\.json: this is the schema of "gcp", not of acme/],
  [{}, { out: "absent/out.json" }, /absent\/out\.json: cannot be written/],
  [{}, target("acme"), /give --provider and --to/],
  [{}, target("acne", "3.1.0"), /state\.json has no provider named acne/],
  [{}, target("../acme", "3.1.0"), /is not the name of a provider/],
  [{}, target("acme", "7.10"), /No usable release of acme is known for "7\.10"/],
  [{}, target("acme", "0.9.0"), /newer than 0\.9\.0/],
  [{}, { via: ["2"] }, /--via "2" is not a full version/],
  [{}, { via: ["9.0.0"] }, /--via 9\.0\.0 does not lie between/],
  [{}, { forget: ["web"] }, /the state has no resource web/],
])("bad input %# is named, and changes nothing", async (files, options, message) => {
  const folder = offline(files);
  const before = folder.snapshot();
  const { error } = await patchIn(folder, options);

  expect(error).toMatchObject({
    code: expect.stringMatching(/^(usage|bad-input)$/),
    message: expect.stringMatching(message),
  });
  expect(folder.snapshot()).toEqual(before);
});

test.each([
  ["state.json", MAX_STATE_BYTES, "500 MB"],
  ["upgrade-stack.yaml", MAX_YAML_BYTES, "2 MB"],
])("%s is refused past its limit", async (name, limit, words) => {
  const folder = offline();
  truncateSync(folder.path(name), limit + 1);
  expect((await patchIn(folder)).error.message).toContain(`${name}: larger than the limit of ${words}`);
});

test("a piped state is read like a file, up to the same limit", async () => {
  const folder = offline();
  const piped = (source: string) =>
    run("sh", ["-c", `${source} | "$@"`, "sh", process.execPath, builtCli, ...PATCH.with(2, "/dev/stdin")], {
      cwd: folder.path("."),
      check: false,
    });

  expect((await piped("cat state.json")).code).toBe(0);
  expect(await piped("yes")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("larger than the limit of 500 MB"),
  });
});

const many = (count: number, line: (index: number) => string) =>
  Array.from({ length: count }, (_, n) => line(n)).join("\n");

test.each([
  ["100,000 keys in one map", many(100_000, (n) => `k${n}: 1`), ":1:1: more than 10000 keys in one map"],
  ["40,000 anchors", many(40_000, (n) => `- [&a${n} 1, *a${n}]`), ":5001:11: more than 10000 anchors and aliases"],
  ["a key that is given twice", `${PLAN}provider: gcp`, ":20:1: Map keys must be unique"],
])("a plan with %s is refused", async (_, plan, message) => {
  const { error } = await patchIn(offline({ "upgrade-stack.yaml": plan }));
  expect(error).toMatchObject({ code: "bad-input", message: expect.stringContaining(message) });
});

test("an allowance with the printed placeholder for its reason is accepted, with a notice", async () => {
  const allowance = { at: "2.0.0", urn: urn(WIDGET, "web"), operation: "update", paths: ["size"] };
  const pasted = allowancesAsPlan(allowancesFor([{ provider: "acme", allowance }])).join("\n");
  const folder = offline({
    "pasted.yaml": pasted,
    "explained.yaml": pasted.replace(/reason: .*/, "reason: It is cosmetic."),
  });
  const message = expect.stringMatching(/allowance update-\w+ for acme still has the placeholder/);
  const toNewest = target("acme", "3.10.2");

  expect(await patchIn(folder, { ...toNewest, plans: ["pasted.yaml"] })).toMatchObject({
    status: "upgraded",
    notices: [{ message }],
  });
  expect((await patchIn(folder, { ...toNewest, plans: ["explained.yaml"] })).notices).toEqual([]);
  expect(await folder.cli("plans", "check", "pasted.yaml")).toMatchObject({ code: 0, stdout: message });
});

test("a state with a BOM and CRLF is read like any other", async () => {
  const clean = offline();
  const text = JSON.stringify(clean.read("state.json"), null, 2).replaceAll("\n", "\r\n");
  const report = await patchIn(offline({ "state.json": `\uFEFF${text}` }));
  expect(report).toEqual({ ...(await patchIn(clean)), status: "upgraded" });
});
