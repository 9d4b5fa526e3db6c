import { expect, test } from "vitest";
import { needsWriting } from "../../../src/core/repair/needs-writing.js";
import { answer, changed, failureOf, previewOf, said, step } from "../gate/fixtures.js";
import { provider, stateOf, widget } from "../patch/fixtures.js";
import { bumpOf } from "../path/fixtures.js";

const HOME = provider("2.0.0");
const web = (outputs, more = {}) => widget("web", { outputs, ...more }, HOME);
const atSchema = (version, more) => web({ __meta: JSON.stringify({ schema_version: version }) }, more);
const CLEAN = previewOf(step("same"));
const UPDATE = previewOf(changed({ size: 1 }, { size: 2 }));
const WITH_OLD_COPY = [atSchema("1"), atSchema("0", { delete: true, id: "old" })];

test.each([
  ["applies a patch", { applied: [{ id: "fix" }] }, true],
  ["migrates a resource", { before: [atSchema("0")], after: [atSchema("1")] }, true],
  ["takes away a change", { baseline: UPDATE }, true],
  ["cures a preview that fails", { baseline: failureOf(said("no")) }, true],
  ["only refreshes", {}, false],
  ["leaves a change as it was", { baseline: UPDATE, preview: UPDATE }, false],
  ["brings a change", { preview: UPDATE }, false],
  ["changes no record", { after: [web({})], baseline: UPDATE }, false],
  ["finds an old copy that was never migrated", { before: WITH_OLD_COPY, after: WITH_OLD_COPY }, false],
  ["cannot be compared", { baseline: "Nothing runs." }, false],
])("whether a stack on the target is written, if a hop %s", (_, given, expected) => {
  const { before = [web({})], after = [web({ read: true })], applied = [], baseline = CLEAN, preview = CLEAN } = given;
  const hop = { patched: { applied, renames: new Map() }, state: stateOf(HOME, ...after) };
  const upgrade = { start: stateOf(HOME, ...before), bumps: [bumpOf("2.0.0", "2.0.0")], hops: [hop] };

  expect(answer(upgrade, { baseline }, () => needsWriting(preview, upgrade)).result).toBe(expected);
});
