import { createHash } from "node:crypto";
import { expect, test } from "vitest";
import { UNKNOWN } from "../../../src/core/gate/leaves.js";
import { applyPatches } from "../../../src/core/patch/apply-patches.js";
import { learnedPlan } from "../../../src/core/repair/learned-plan.js";
import { findRespellings } from "../../../src/core/repair/respellings.js";
import { parsePlans } from "../../../src/core/rules/plan.js";
import { encrypted, seal } from "../../../src/core/state/secrets.js";
import { resourcesOf } from "../../../src/core/state/state.js";
import { answer, changed, OLD, previewOf, step, upgradeOf, WEB } from "../gate/fixtures.js";

const TEXT = "canary";
const DIGEST = createHash("sha1").update(TEXT).digest("hex");
const MASKED = encrypted("[secret]");
const [JSON_TEXT, REORDERED] = ['{"a":1,"b":2}', '{"b":2,"a":1}'];
const holding = (x) => (x === undefined ? {} : { x });

/** The property `x` has a stored `input` and `output`. The program gives it as `given`, and the target plans `planned`. */
function respell({ input, output, given = input, planned = given, world = {}, ...more }) {
  const [inputs, outputs] = [holding(input), holding(output)];
  const upgrade = upgradeOf({ before: { web: { inputs, outputs } }, ...more });
  const [bump] = upgrade.bumps;
  const events = changed(inputs, holding(given), { outputs, planned: holding(planned), diffs: ["x"], keys: ["x"] });
  const { result: patches } = answer(upgrade, world, () => findRespellings(previewOf(events), bump, upgrade));
  const { state, applied } = applyPatches(upgrade.hops[0].state, patches, "acme", "2.0.0");
  const [, web] = resourcesOf(state);
  return { patches, applied, upgrade, values: [web.inputs.x, web.outputs.x] };
}

const CURED = [
  ["a blank", { output: "" }, [undefined, undefined]],
  ["a flag that was never recorded", { planned: false }, [undefined, false]],
  ["a digest", { input: TEXT, output: DIGEST }, [TEXT, TEXT]],
  ["JSON", { input: JSON_TEXT, output: REORDERED }, [JSON_TEXT, JSON_TEXT]],
  ["the digest of a secret", { input: seal(TEXT), output: DIGEST, given: MASKED }, [seal(TEXT), seal(TEXT)]],
  ["the digest of a value that is now secret", { input: TEXT, output: DIGEST, given: MASKED }, [TEXT, seal(TEXT)]],
  ["the digest of a value that is not known yet", { input: TEXT, output: DIGEST, given: UNKNOWN }, [TEXT, TEXT]],
];

test.each(CURED)("%s is respelled", (_, property, expected) => {
  expect(respell(property).values).toEqual(expected);
});

test.each(CURED)("a learned plan repeats the respelling of %s, and holds no value", (_, property) => {
  const { patches, upgrade } = respell(property);
  const text = learnedPlan([{ bump: upgrade.bumps[0], version: "2.0.0", extra: patches }]);
  const [plan] = parsePlans(text, "learned.yaml");

  expect(applyPatches(upgrade.start, plan.patches, "acme", "2.0.0").applied).toMatchObject([{ urn: WEB }]);
  expect(text).not.toMatch(/canary|web|"a"/);
});

test("a secret is in no edit that a report shows", () => {
  const { applied } = respell({ input: seal(TEXT), output: DIGEST, given: MASKED });
  expect(applied[0].edits).toEqual([{ path: "outputs.x", before: "[secret]", after: "[secret]" }]);
});

const onOld = (rest) => previewOf(changed({ x: JSON_TEXT }, { x: REORDERED }, { on: OLD, ...rest }));
const EDITED = { input: JSON_TEXT, output: JSON_TEXT, given: REORDERED };
const onlyAtCommit = ({ commit }) => (commit ? previewOf(step("same", { on: OLD })) : "It does not compile.");
const allowance = { at: "2.0.0", urn: WEB, operation: "replace", paths: ["x"] };

test.each([
  ["another value", { input: "a", output: "a", planned: "b" }],
  ["a new default for a flag that is on", { output: true, given: false }],
  ["the digest of another text", { input: "other", output: DIGEST }],
  ["an unknown value that was never deployed", { output: "", given: UNKNOWN }],
  ["a change that the old version plans too", { ...EDITED, world: { baseline: onOld({ keys: ["x"] }) } }],
  ["a replacement that is an update on the old version", { ...EDITED, world: { baseline: onOld() } }],
  ["an edit, with no baseline", { ...EDITED, world: { baseline: "It fails." } }],
  [
    "an edit, with another source as baseline",
    { ...EDITED, world: { baseline: onlyAtCommit, commits: [{ id: "a" }] } },
  ],
  ["an empty block that is added, with no baseline", { given: {}, world: { baseline: "It fails." } }],
  ["a change that is allowed", { input: TEXT, output: DIGEST, plan: { allowances: [allowance] } }],
  ["a value within a secret", { input: seal({ key: TEXT }), output: seal({ key: DIGEST }) }],
  [
    "a value under a secret key",
    { input: { k: TEXT }, output: { k: DIGEST }, redact: (text) => text.replace("k", "*") },
  ],
])("%s is not respelled", (_, property) => {
  expect(respell(property).patches).toEqual([]);
});

test("an edit that the old version takes for none is respelled", () => {
  expect(respell(EDITED).values).toEqual([REORDERED, REORDERED]);
});
