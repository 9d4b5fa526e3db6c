import { expect, test } from "vitest";
import { hiddenIn } from "../../../src/core/gate/hidden.js";
import { UNKNOWN } from "../../../src/core/gate/leaves.js";
import { urn, WIDGET } from "../patch/fixtures.js";
import { changed, decide, OLD, previewOf, step, upgradeOf, WEB } from "./fixtures.js";

test.each([
  [0, 1, "rehearsed"],
  [35, 1, "blocked"],
  [0, 2, "blocked"],
])("a rule for backupDays 0 → 1, met with %i → %i, gives %s", (before, after, status) => {
  const values = [{ path: "backupDays", before: 0, after: 1 }];
  const allowances = [{ at: "2.0.0", type: WIDGET, operation: "update", paths: ["backupDays"], values }];
  const preview = previewOf(changed({ backupDays: before }, { backupDays: after }));

  expect(decide(upgradeOf({ plan: { allowances }, preview })).status).toBe(status);
});

test.each([
  ["me:hunter2@east?ssl", "rehearsed"],
  ["me:hunter2@west?ssl", "blocked"],
])("a mask in a rule stands only for what is in its place: %s gives %s", (url, status) => {
  const values = [{ path: "url", before: "[secret]", after: "me:[secret]@east?ssl" }];
  const allowances = [{ at: "2.0.0", type: WIDGET, operation: "update", paths: ["url"], values }];
  const preview = previewOf(changed({ url: "anything" }, { url }));

  expect(decide(upgradeOf({ plan: { allowances }, preview })).status).toBe(status);
});

test("an option that is dropped on a step that changes nothing blocks", () => {
  const preview = previewOf(step("same", { options: [{ protect: true }, {}] }));

  const baseline = previewOf(step("same", { on: OLD, options: [{ protect: true }, { protect: true }] }));

  expect(decide(upgradeOf({ preview }), { baseline }).anomalies).toMatchObject([
    { kind: "option", urn: WEB, paths: ["protect"] },
  ]);
});

test("a pending replacement hides the values that wait for it, and what seems to be deleted", () => {
  const [record, applied] = [urn(WIDGET, "record"), urn(WIDGET, "applied")];
  const preview = previewOf(
    changed({ zone: "a" }, { zone: "b" }, { keys: ["zone"] }),
    changed({ target: "east" }, { target: UNKNOWN }, { urn: record }),
    step("delete", { urn: applied }),
  );

  expect(hiddenIn(preview).map((each) => [each.urn, each.leaf?.shownPath])).toEqual([
    [record, "target"],
    [applied, undefined],
  ]);
  expect(hiddenIn(previewOf(step("delete", { urn: applied })))).toEqual([]);
});
