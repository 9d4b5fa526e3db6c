import { expect, test } from "vitest";
import { asChanges, differencesIn } from "../../../src/core/gate/changes.js";
import { UNKNOWN } from "../../../src/core/gate/leaves.js";
import { encrypted, SIGNATURE, seal } from "../../../src/core/state/secrets.js";
import { valueLine } from "../../../src/report/outline/change-items.js";
import { plainText } from "../../../src/report/outline/spans.js";
import { changed, previewOf, stackOutputs } from "./fixtures.js";

const describeValue = (value) => plainText(valueLine(value));
const redact = (text) => text.replaceAll("hunter2", "[secret]");
const shown = (events) =>
  asChanges(differencesIn(previewOf(events)), { redact }).flatMap(({ values }) =>
    values.map((each) => describeValue(each)),
  );
const archive = (hash, path) => ({ [SIGNATURE]: "0def7320c3a5731c473e5ecbe6d01bc7", hash, path });
const MASKED = encrypted("[secret]");

test.each([
  ["inputs", changed({ a: { b: [1, 2], c: 1 } }, { a: { b: [1, 3], c: 1 } }), ["a.b[1]: 2 → 3"]],
  ["a block that comes", changed({}, { a: { b: 1, "c.d": 2 } }), ["a.b: (absent) → 1", 'a["c.d"]: (absent) → 2']],
  ["a list that shrinks", changed({ a: [1, 2] }, { a: [1] }), ["a[1]: 2 → (absent)"]],
  [
    "a default that only the planned outputs show",
    changed(
      { a: { size: "2" } },
      { a: { size: 2 } },
      { outputs: { a: { size: "2", on: false, ttl: "0" } }, planned: { a: { size: "2", on: true } } },
    ),
    ["a.on: false → true", 'a.ttl: "0" → (absent)'],
  ],
  [
    "inputs, and not the outputs that are computed anew or were never set",
    changed(
      { a: { b: 1 } },
      { a: { b: 2 } },
      {
        diffs: ["a", "arn"],
        outputs: { a: { b: 1, uid: "x", off: false }, arn: "y" },
        planned: { a: { b: 2, uid: UNKNOWN }, arn: UNKNOWN },
      },
    ),
    ["a.b: 1 → 2"],
  ],
  [
    "inputs, where the provider plans nothing",
    changed({ a: { b: 1 } }, { a: { b: 2 } }, { outputs: { a: { b: 1, uid: "x" } } }),
    ["a.b: 1 → 2"],
  ],
  ["what has drifted", changed({ a: { b: 1 } }, { a: { b: 1 } }, { outputs: { a: { b: 9 } } }), ["a.b: 9 → 1"]],
  ["an input that is not known yet", changed({ a: { b: 1 } }, { a: UNKNOWN }), ['a: {"b":1} → [unknown]']],
  [
    "a property that shows no other value",
    changed({ a: 1 }, { a: 1 }),
    ["a: 1 (the provider reports a change, but shows no other value)"],
  ],
  [
    "inputs, and not an archive that has only moved",
    changed({ a: { b: 1, code: archive("h", "/x") } }, { a: { b: 2, code: archive("h", "/y") } }),
    ["a.b: 1 → 2"],
  ],
  ["a secret that cannot be read", changed({ a: MASKED }, { a: MASKED }), ["a: [secret] → [secret]"]],
  ["a secret, without its keys", changed({ a: seal({ k: 1 }) }, { a: seal({ k: 2 }) }), ["a: [secret] → [secret]"]],
  [
    "a plain input whose output is secret",
    changed({ a: "old" }, { a: "new" }, { outputs: { a: MASKED } }),
    ["a: [secret] → [secret]"],
  ],
  ["no secret that is a key", changed({ acl: {} }, { acl: { hunter2: "rw" } }), ['acl: (absent) → "rw"']],
  [
    "no key of a secret, even if the provider names it",
    changed({ a: seal({ k: 1 }) }, { a: seal({ k: 2 }) }, { diffs: ["a.k"] }),
    ["a: [secret] → [secret]"],
  ],
  [
    "no secret that has changed its place",
    [stackOutputs({ db: [{ pin: seal(4829) }] }, { db: { pin: 4829 } })],
    ["db[0].pin: [secret] → (absent)", "db.pin: (absent) → [secret]"],
  ],
  ["a secret within plain text", changed({ a: "x" }, { a: "db://hunter2" }), ['a: "x" → "db://[secret]"']],
  ["stack outputs", [stackOutputs({ "a.b": 1, c: { d: 1 } }, { "a.b": 2, c: { d: 2 } })], ["a.b: 1 → 2", "c.d: 1 → 2"]],
])("a change shows %s", (_, events, expected) => {
  expect(shown(events)).toEqual(expected);
});

test("of two long texts, the part that differs is shown", () => {
  const line = describeValue({ path: "policy", before: `${"x".repeat(300)}Allow`, after: `${"x".repeat(300)}Deny` });
  expect(line).toMatch(/^policy: …x{30}Allow" → …x{30}Deny"$/);
});
