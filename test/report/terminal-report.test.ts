import { PassThrough } from "node:stream";
import picocolors from "picocolors";
import { expect, test } from "vitest";
import { allowancesAsPlan, allowancesFor } from "../../src/core/advice/new-allowances.js";
import { changeAnomalies } from "../../src/core/gate/anomalies.js";
import { allow } from "../../src/core/gate/excuses.js";
import { leavesOf } from "../../src/core/gate/leaves.js";
import { reportOf, stackReport } from "../../src/core/report.js";
import { parsePlans } from "../../src/core/rules/plan.js";
import { rulesFor } from "../../src/core/rules/rules.js";
import { logEvents } from "../../src/report/log.js";
import { renderMarkdown } from "../../src/report/markdown.js";
import { toJson } from "../../src/report/printable.js";
import { plainProgress } from "../../src/report/progress.js";
import { renderFailure, renderReport } from "../../src/report/terminal-report.js";
import { urn, WIDGET } from "../core/patch/fixtures.js";
import { bumpOf } from "../core/path/fixtures.js";
import { commands } from "../support/commands.js";

const PLAIN = picocolors.createColors(false);
const ESCAPES = "x\u001b[2J\u009b1m\u0007\r\u202e";
const UNPRINTABLE = /(?!\n)[\p{Cc}\u202e]/u;
const WEB = urn(WIDGET, "web");

const reportWith = (status, fields) => reportOf([stackReport("app", "dev", status, fields)]);
const render = (report) => renderReport(report, "upgrade", PLAIN).join("\n");
const anomaliesOf = (differences) => changeAnomalies(differences, { bumps: [], redact: String, commands });
const hopWith = (patches) => ({ provider: "acme", from: "1.0.0", version: "2.0.0", reason: "The target.", patches });

test("a rehearsal shows the path, each edit, what is pending and what to do next", () => {
  const edits = [
    { path: "outputs.rule", before: [], after: null },
    { path: "outputs.key", after: "[secret]" },
  ];
  const report = reportWith("rehearsed", {
    hops: [hopWith([{ id: "fix", urn: WEB, reason: "It became one.", edits }])],
    pendingChanges: [{ kind: "update", urn: WEB, paths: ["size"], because: "baseline" }],
    notices: [{ kind: "not-checked", message: "Not checked: a thing." }],
  });
  const lines = render(report).split("\n");

  expect(lines.map((line) => line.trim())).toEqual(
    expect.arrayContaining([
      "acme 1.0.0 → 2.0.0  The target.",
      "patch fix: It became one.",
      "outputs.rule: [] → null",
      "outputs.key: (absent) → [secret]",
      `update web (${WIDGET}): size (already there)`,
    ]),
  );
  expect(lines.at(-2)).toMatch(/^rehearsed: .* 1 thing could not be checked/);
  expect(lines.at(-1)).toContain("without --dry-run");
});

test("a cancellation is not called an error", () => {
  const error = { code: "cancelled", message: "Cancelled." };

  expect([...renderFailure(error, PLAIN), render(reportOf([], { error }))]).toEqual([
    "Cancelled.",
    "Nothing was written.",
  ]);
});

test("a patch of many resources lists a few and counts the rest", () => {
  const patches = Array.from({ length: 50 }, (_, n) => ({
    id: "fix",
    urn: urn(WIDGET, `w${n}`),
    reason: "",
    edits: [],
  }));
  const text = render(reportWith("rehearsed", { hops: [hopWith(patches)] }));
  expect(text).toContain("and 45 more resources");
  expect(text).not.toContain("w5 ");
});

const EVERYWHERE = (() => {
  const [text, where] = [ESCAPES, urn(ESCAPES, ESCAPES)];
  const hop = { bump: { ...bumpOf(), plugin: { name: text } }, version: "2.0.0" };
  const change = { kind: "update", urn: where, paths: [text], values: [{ path: text, before: text, after: [text] }] };
  const notices = [{ kind: "path", urn: where, message: text }];
  const edits = [{ path: text, before: text, after: { [text]: 1 } }];
  const stack = stackReport(text, text, "blocked", {
    reason: text,
    hops: [{ ...hopWith([{ id: "fix", urn: where, reason: text, edits }]), provider: text, reason: text }],
    anomalies: [
      { ...anomaliesOf([{ ...change, hop }])[0], ...change },
      { ...change, kind: "removed-type", message: text, hint: text },
    ],
    pendingChanges: [{ ...change, because: "baseline" }],
    allowances: [{ id: "fine", reason: text, changes: [change] }],
    advisories: [{ id: "note", provider: text, reason: text, source: text }],
    notices,
  });
  return reportOf([stack], { notices, files: [text], targets: [{ provider: text, to: "2.0.0" }] });
})();

function printedBy(listen) {
  const stream = new PassThrough();
  const listener = listen(stream);
  const task = { id: 1, name: "hop", stack: ESCAPES, label: ESCAPES };
  listener({ type: "path", stack: ESCAPES, hops: EVERYWHERE.stacks[0].hops });
  listener({ type: "task-started", task });
  listener({ type: "retry", reason: ESCAPES, attempt: 1 });
  listener({ type: "task-ended", task, ok: false, milliseconds: 1 });
  listener({ type: "finished", report: EVERYWHERE });
  return String(stream.read());
}

test.each([
  ["a blocked report", () => render(EVERYWHERE)],
  ["a rehearsed report", () => render({ ...EVERYWHERE, status: "rehearsed" })],
  ["an upgraded report", () => render({ ...EVERYWHERE, status: "upgraded" })],
  ["a failure", () => renderFailure({ code: "usage", message: ESCAPES, hint: ESCAPES }, PLAIN).join("\n")],
  ["JSON", () => toJson(EVERYWHERE)],
  ["progress", () => printedBy((stream) => plainProgress(stream, PLAIN))],
  ["the log", () => printedBy((stream) => logEvents(stream, "debug"))],
])("terminal escapes stay text in %s", (_, print) => {
  expect(print()).toContain("x\\u001b[2J\\u009b1m");
  expect(print()).not.toMatch(UNPRINTABLE);
});

test("escaping does not change what the JSON says", () => {
  expect(JSON.parse(toJson(EVERYWHERE))).toEqual(EVERYWHERE);
});

function atHops(kind, name, paths, provider = "acme") {
  const hop = { bump: { ...bumpOf(), plugin: { name: provider } }, version: "2.0.0" };
  const leaves = paths.length > 0 ? leavesOf({ paths, old: {}, new: {} }) : [undefined];
  return leaves.map((leaf) => ({ kind, urn: urn(WIDGET, name), leaf, hop }));
}

test.each([
  ["the terminal", render, "spec.on: false → true"],
  ["Markdown", renderMarkdown, "`spec.on`: `false` → `true`"],
])("%s shows each leaf's values, and the allowances that were used", (_, print, line) => {
  const change = {
    kind: "update",
    urn: WEB,
    paths: ["spec.on"],
    values: [{ path: "spec.on", before: false, after: true }],
  };
  const allowances = [{ id: "new-ids", reason: "Harmless.", changes: [{ kind: "id-change", urn: WEB, paths: [] }] }];
  const anomalies = [{ ...change, message: "Why.", hint: "How." }];

  expect(print(reportWith("blocked", { anomalies }))).toContain(line);
  expect(print(reportWith("upgraded", { pendingChanges: [{ ...change, because: "baseline" }] }))).toContain(line);
  expect(print(reportWith("upgraded", { allowances }))).toMatch(/Allowances used.*new-ids.*Harmless.*id-change/s);
});

const planFor = (changes) => allowancesAsPlan(allowancesFor(anomaliesOf(changes))).join("\n");

test("the printed allowance is a plan of its own, after an existing one", () => {
  const pasted = planFor(atHops("delete", "web", []));

  const plans = parsePlans(`formatVersion: 1\nprovider: acme\n${pasted}`, "upgrade-stack.yaml");

  expect(plans.map(({ allowances }) => allowances.length)).toEqual([0, 1]);
});

test.each([
  ["a replacement", [atHops("replace", "web", ["zone", 'tags["a.b"]'])]],
  ["a delete", [atHops("delete", "web", [])]],
  ["a name that means something in YAML", [atHops("update", `a: #b "c" \\ \n${ESCAPES}`, ["no"])]],
  ["names that are no property paths", [atHops("output", "web", ["a..b", "list[x]", 'say "hi"', ""])]],
  ["a change seen twice", [atHops("id-change", "web", []), atHops("id-change", "web", [])]],
  ["two providers", [atHops("create", "a", []), atHops("create", "b", [], "other")]],
])("the printed allowance for %s accepts it, pasted as it stands", (_, groups) => {
  const changes = groups.flat();
  const pasted = planFor(changes);

  for (const existing of ["", "formatVersion: 1\nprovider: acme\n"]) {
    const plans = parsePlans(existing + pasted, "upgrade-stack.yaml");
    const bumps = changes.map(({ hop: { bump } }) => ({ ...bump, rules: rulesFor(plans, bump.plugin) }));
    expect(allow(changes, { bumps, redact: String }).rest).toEqual([]);
    expect(allow([{ ...changes[0], urn: urn(WIDGET, "else") }], { bumps, redact: String }).excused).toEqual([]);
  }
});
