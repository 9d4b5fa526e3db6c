import { expect, test } from "vitest";
import { refreshAnomalies } from "../../../src/core/gate/anomalies.js";
import { compareRefresh } from "../../../src/core/gate/compare-refresh.js";
import { stillLost } from "../../../src/core/gate/lost-outputs.js";
import { takeRefresh } from "../../../src/core/gate/take-refresh.js";
import { SIGNATURE, seal } from "../../../src/core/state/secrets.js";
import { resourcesOf } from "../../../src/core/state/state.js";
import { commands } from "../../support/commands.js";
import { provider, stateOf, widget } from "../patch/fixtures.js";
import { bumpOf } from "../path/fixtures.js";
import { WEB } from "./fixtures.js";

const NOTHING = { vanished: [], exposed: [], idChanges: [], kept: [], lost: [], emptied: [] };
const KEY = "long-secret-key";
const holding = (outputs) => stateOf(widget("web", { outputs }));
const oldCopy = (id) => widget("web", { id, delete: true });

test.each([
  ["a resource vanishes", [widget("web")], [], { vanished: [WEB] }],
  [
    "a live resource vanishes and its old copy stays",
    [widget("web"), oldCopy("a")],
    [oldCopy("a")],
    { vanished: [WEB] },
  ],
  ["one old copy vanishes", [oldCopy("a"), oldCopy("b")], [oldCopy("b")], { vanished: [WEB] }],
  ["an old copy keeps its own id", [widget("web"), oldCopy("a")], [widget("web"), oldCopy("a")], {}],
  ["an unused provider goes", [provider()], [], {}],
  [
    "an id changes",
    [widget("web")],
    [widget("web", { id: "new" })],
    {
      idChanges: [
        {
          kind: "id-change",
          urn: WEB,
          leaf: expect.objectContaining({ before: "web", after: "new" }),
          isUnnamed: true,
        },
      ],
    },
  ],
])("in a refresh, %s", (_, before, after, findings) => {
  expect(compareRefresh(stateOf(...before), stateOf(...after)).findings).toEqual({ ...NOTHING, ...findings });
});

test.each([
  [{ a: seal("pin") }, { a: "pin" }, ["a"]],
  [{ a: [seal(1234), seal(5678)] }, { a: [seal(1234), 5678] }, ["a[1]"]],
  [{ a: { b: seal(1234) } }, { a: { b: 1234 } }, ["a.b"]],
  [{ a: seal({ b: "pin" }) }, { a: { b: "pin" } }, ["a", "a.b"]],
  [{ a: [seal("pin")] }, { a: ["pin"] }, ["a[0]"]],
  [{ a: [{ b: seal("pin") }] }, { a: { b: "pin" } }, ["a.b"]],
  [{ a: seal("pin") }, { b: "pin" }, ["b"]],
  [{ a: seal(KEY) }, { a: seal(KEY), url: `db://me:${KEY}@host` }, ["url"]],
  [{ a: seal("pin") }, { a: seal("rotated") }, []],
  [{ a: seal("pin") }, { a: seal("pin"), b: "pin" }, []],
  [{ a: { b: seal("pin") } }, { a: seal({ b: "pin" }) }, []],
  [{ a: [seal("pin"), "open"] }, { a: ["open", seal("pin")] }, []],
  [{ a: seal(KEY), b: KEY }, { a: seal(KEY), b: KEY, c: KEY }, []],
  [{ __inputs: { a: seal("pin") } }, { __inputs: { a: "pin" } }, ["__inputs.a"]],
  [
    { a: seal("pin"), __inputs: seal({ a: "pin" }) },
    { a: seal("pin"), __inputs: { a: "pin" } },
    ["__inputs", "__inputs.a"],
  ],
  [{ a: seal(KEY) }, { a: seal(KEY), __meta: `{"private":"${KEY}"}` }, ["__meta"]],
  [{ pw: seal("pin") }, { pw: seal("pin"), __inputs: { pw: "pin" } }, ["__inputs.pw"]],
  [{ a: seal("line one\nline two") }, { a: seal("line one\nline two"), b: '{"a":"line one\\nline two"}' }, ["b"]],
  [
    { __pulumi_raw_state_delta: { raw: seal(KEY) } },
    { __pulumi_raw_state_delta: { raw: KEY } },
    ["__pulumi_raw_state_delta.raw"],
  ],
  [{ a: seal("password") }, { a: seal("password"), __defaults: ["password"] }, []],
  [{ __pulumi_raw_state_delta: seal({ a: "long_name" }) }, { __pulumi_raw_state_delta: { a: "long_name" } }, []],
  [{ a: seal({ r: "us-east-1" }), arn: "x:us-east-1:y" }, { a: seal({ r: "us-east-1" }), region: "us-east-1" }, []],
])("from %j to %j exposes %j", (before, after, paths) => {
  const { exposed } = compareRefresh(holding(before), holding(after)).findings;
  expect(exposed).toEqual(paths.length > 0 ? [{ urn: WEB, paths }] : []);
});

const pair = (first, second) => [
  { n: 1, ...first },
  { n: 2, ...second },
];

test.each([
  [{ a: "x" }, {}, ["emptied a"]],
  [{ a: ["x"] }, { a: [] }, ["emptied a"]],
  [{ a: [{ b: "x", c: "y" }] }, { a: [{ c: "y" }] }, ["emptied a[0].b"]],
  [{ a: "", b: false, c: 0, d: { e: [] }, __meta: "{}" }, {}, []],
  [{ a: "x" }, { a: "y" }, []],
  [{ a: [{ b: 1 }, { c: 1 }] }, { a: [{ c: 1 }, { b: 1 }] }, []],
  [{ a: [{ b: 1 }] }, { a: { b: 1 } }, []],
  [{ code: { [SIGNATURE]: "archive", hash: "h", path: "p" } }, { code: { [SIGNATURE]: "archive", hash: "h" } }, []],
  [{ a: seal("x") }, {}, ["kept a"]],
  [{ a: seal("x") }, { a: seal("") }, ["kept a"]],
  [{ a: seal("x") }, { a: seal("********") }, ["kept a"]],
  [{ a: seal("x") }, { a: "********" }, ["kept a"]],
  [{ a: seal({ c: "y", private: "x" }) }, { a: seal({ c: "y" }) }, ["kept a"]],
  [{ a: [seal("x"), seal("y"), seal("z")] }, { a: [seal("z"), seal("y")] }, ["kept a[0]"]],
  [{ a: pair({ k: seal("x") }, { k: seal("y") }) }, { a: pair({}, { k: seal("y") }).reverse() }, ["kept a[0].k"]],
  [{ a: seal([{ k: "x" }, { k: "y" }]) }, { a: seal([{ k: "y" }, {}]) }, ["kept a"]],
  [{ a: [seal("x"), seal("y")] }, { a: [seal("x"), "****"] }, ["kept a[1]"]],
  [{ a: [{ n: 1, k: seal("x") }] }, { a: { n: 1 } }, ["lost a[0].k"]],
  [{ a: { n: 1, k: seal("x") } }, { a: [{ n: 1, k: "" }] }, ["lost a.k"]],
  [{ a: [{ k: seal("x") }] }, { a: { k: seal("****") } }, ["lost a[0].k"]],
  [{ a: [seal("x"), seal("y")] }, { a: [seal("y"), seal("x")] }, []],
  [{ a: [{ k: seal("x") }] }, { a: { k: seal("x") } }, []],
  [{ keys: [seal("x")] }, { key: seal("x") }, []],
])("from %j to %j: %j", (before, after, expected) => {
  const { state, findings } = compareRefresh(holding(before), holding(after));
  const found = ["emptied", "kept", "lost"].flatMap((kind) =>
    findings[kind].map(({ shownPath }) => `${kind} ${shownPath}`),
  );
  expect(found).toEqual(expected);
  expect(state).toEqual(holding(findings.kept.length > 0 ? before : after));
});

test.each([
  ["is dropped", ["pw"], { pw: "x" }, {}, true],
  ["is changed", ["db.pw"], { db: { pw: "x" } }, { db: { pw: "***" } }, true],
  ["is turned on", ["open"], { open: false }, { open: true }, true],
  ["is under a wildcard", ["*"], { pw: "x" }, {}, true],
  ["has only moved", ["disk"], { disk: [{ size: 9 }] }, { disk: { size: 9 } }, false],
  ["is another one", ["tags"], { pw: "x" }, { pw: "y" }, false],
])("an input under ignoreChanges that %s", (_, ignoreChanges, before, after, isKept) => {
  const record = (values, arn) =>
    stateOf(widget("web", { ignoreChanges, inputs: values, outputs: { ...values, arn } }));
  const { state } = compareRefresh(record(before, "old"), record(after, "new"));
  expect(state).toEqual(record(isKept ? before : after, "new"));
});

test("the bridge's description of the outputs goes when one is put back, and a loss that is allowed stands", () => {
  const [before, after] = [holding({ a: seal("x") }), holding({ __pulumi_raw_state_delta: { obj: {} } })];
  expect(compareRefresh(before, after).state).toEqual(before);
  expect(compareRefresh(before, after, { isLetGo: () => true })).toMatchObject({
    state: after,
    findings: { kept: [], lost: [{ shownPath: "a" }] },
  });
});

test("a refresh gives the resources that it was to read an id, inputs and outputs, and nothing else", () => {
  const options = { protect: true, retainOnDelete: true, future: "field" };
  const before = stateOf(provider(), widget("web", options), widget("other"), widget("gone"));
  const read = { id: "new", inputs: { a: 1 }, outputs: { a: 1 } };
  const renamed = widget("renamed", read);
  const after = stateOf(provider("1.0.0", { token: "lent" }), renamed, widget("other", read), widget("added"));

  const taken = takeRefresh(
    before,
    after,
    [{ urn: renamed.urn, old: { urn: WEB } }],
    new Set([WEB, widget("gone").urn]),
  );

  expect(resourcesOf(taken)).toEqual([provider(), widget("web", { ...options, ...read }), widget("other")]);
});

test.each([
  [{ url: "x" }, { endpoint: "x" }, [["url", "endpoint"]]],
  [{ a: { url: "x" } }, { a: { endpoint: "x" } }, [["a.url", "endpoint"]]],
  [{ url: "x" }, { endpoint: "x", address: "x" }, [["url", undefined]]],
  [{ url: "x", endpoint: "x" }, { endpoint: "x" }, [["url", undefined]]],
  [{ url: "x" }, { endpoint: seal("x") }, [["url", undefined]]],
  [{ on: true }, { locked: true }, [["on", undefined]]],
  [{ labels: { cost_center: "x" } }, { labels: { costCenter: "x" } }, []],
  [{ labels: { cost_center: "x" } }, { labels: { costCenter: "y" } }, [["labels.cost_center", undefined]]],
])("from %j to %j, the lost outputs and their heirs are %j", (before, after, expected) => {
  const { emptied } = compareRefresh(holding(before), holding(after)).findings;
  expect(emptied.map(({ shownPath, heir }) => [shownPath, heir])).toEqual(expected);
});

test("an output that a later hop brings back is not lost", () => {
  const { emptied } = compareRefresh(holding({ a: 1, b: 1 }), holding({})).findings;
  expect(stillLost(emptied, holding({ a: 1 }))).toMatchObject([{ shownPath: "b" }]);
});

test("what another resource has in clear is not exposed", () => {
  const env = seal({ region: "us-east-1" });
  const stateWith = (outputs) => stateOf(provider("1.0.0", { region: "us-east-1" }), widget("web", { outputs }));
  expect(compareRefresh(stateWith({ env }), stateWith({ env, region: "us-east-1" })).findings.exposed).toEqual([]);
});

test("no allowance is offered for a vanished resource or an exposed secret", () => {
  const findings = { ...NOTHING, vanished: [WEB], exposed: [{ urn: WEB, paths: ["a"] }] };
  const anomalies = refreshAnomalies(findings, { bump: bumpOf(), version: "1.5.0" }, commands);
  expect(anomalies.map(({ kind, hop, allowance }) => [kind, hop, allowance])).toEqual([
    ["vanished", "1.5.0", undefined],
    ["secret-exposed", "1.5.0", undefined],
  ]);
});
