import { expect, test } from "vitest";
import { refreshAnomalies } from "../../../src/core/gate/anomalies.js";
import { compareRefresh } from "../../../src/core/gate/compare-refresh.js";
import { stillLost } from "../../../src/core/gate/lost-outputs.js";
import { SIGNATURE, seal } from "../../../src/core/state/secrets.js";
import { provider, stateOf, widget } from "../patch/fixtures.js";
import { bumpOf } from "../path/fixtures.js";
import { WEB } from "./fixtures.js";

const NOTHING = { vanished: [], exposed: [], idChanges: [], losses: [] };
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
  expect(compareRefresh(stateOf(...before), stateOf(...after))).toEqual({ ...NOTHING, ...findings });
});

test.each([
  [{ a: seal("pin") }, { a: "pin" }, ["a"]],
  [{ a: seal("pin") }, { a: "rotated" }, ["a"]],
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
  const { exposed } = compareRefresh(holding(before), holding(after));
  expect(exposed).toEqual(paths.length > 0 ? [{ urn: WEB, paths }] : []);
});

test.each([
  [{ a: "x" }, {}, [["a", false]]],
  [{ a: ["x"] }, { a: [] }, [["a", false]]],
  [{ a: [{ b: "x", c: "y" }] }, { a: [{ c: "y" }] }, [["a[0].b", false]]],
  [{ a: seal("x") }, { a: seal("") }, [["a", true]]],
  [{ a: seal({ private: "x", c: "y" }) }, { a: seal({ c: "y" }) }, [["a", true]]],
  [{ a: "", b: false, c: 0, d: { e: [] }, __meta: "{}" }, {}, []],
  [{ a: "x" }, { a: "y" }, []],
  [{ a: [{ b: 1 }, { c: 1 }] }, { a: [{ c: 1 }, { b: 1 }] }, []],
  [{ a: [{ b: 1 }] }, { a: { b: 1 } }, []],
  [{ a: [seal("x"), seal("y"), seal("z")] }, { a: [seal("z"), seal("y")] }, [["a[0]", true]]],
  [
    {
      a: [
        { n: 1, k: seal("x") },
        { n: 2, k: seal("y") },
      ],
    },
    { a: [{ n: 2, k: seal("y") }, { n: 1 }] },
    [["a[0].k", true]],
  ],
  [{ a: [{ n: 1, k: seal("x") }] }, { a: { n: 1 } }, [["a[0].k", true]]],
  [{ a: { n: 1, k: seal("x") } }, { a: [{ n: 1, k: "" }] }, [["a.k", true]]],
  [{ a: seal([{ k: "x" }, { k: "y" }]) }, { a: seal([{ k: "y" }, {}]) }, [["a", true]]],
  [{ a: [seal("x"), seal("y")] }, { a: [seal("y"), seal("rotated")] }, []],
  [{ a: [{ k: seal("x") }] }, { a: { k: seal("x") } }, []],
  [{ code: { [SIGNATURE]: "archive", hash: "h", path: "p" } }, { code: { [SIGNATURE]: "archive", hash: "h" } }, []],
  [{ a: [seal("x"), seal("y")] }, { a: [seal("x"), "****"] }, [["a[1]", true]]],
  [{ a: [seal(1234), seal(5678)] }, { a: [seal(1234), 5678] }, [["a[1]", true]]],
  [{ keys: [seal("x")] }, { key: seal("x") }, []],
])("from %j to %j loses %j", (before, after, expected) => {
  const { losses } = compareRefresh(holding(before), holding(after));
  expect(losses.map(({ shownPath, secret }) => [shownPath, secret])).toEqual(expected);
});

test("an output that a later hop brings back is not lost", () => {
  const { losses } = compareRefresh(holding({ a: 1, b: 1 }), holding({}));
  expect(stillLost(losses, holding({ a: 1 }))).toMatchObject([{ shownPath: "b" }]);
});

test("a secret that is lost from a list stays lost though another takes its place", () => {
  const after = holding({ a: [seal("y")] });
  expect(stillLost(compareRefresh(holding({ a: [seal("x"), seal("y")] }), after).losses, after)).toHaveLength(1);
});

test("what another resource has in clear is not exposed", () => {
  const env = seal({ region: "us-east-1" });
  const stateWith = (outputs) => stateOf(provider("1.0.0", { region: "us-east-1" }), widget("web", { outputs }));
  expect(compareRefresh(stateWith({ env }), stateWith({ env, region: "us-east-1" })).exposed).toEqual([]);
});

test("no allowance is offered for a vanished resource or an exposed secret", () => {
  const findings = { ...NOTHING, vanished: [WEB], exposed: [{ urn: WEB, paths: ["a"] }] };
  const anomalies = refreshAnomalies(findings, { bump: bumpOf(), version: "1.5.0" });
  expect(anomalies.map(({ kind, hop, allowance }) => [kind, hop, allowance])).toEqual([
    ["vanished", "1.5.0", undefined],
    ["secret-exposed", "1.5.0", undefined],
  ]);
});
