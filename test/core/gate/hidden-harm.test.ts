import fc from "fast-check";
import { expect, test } from "vitest";
import { withValueAt } from "../../../src/core/state/properties.js";
import { formatPath } from "../../../src/core/state/property-path.js";
import { seal } from "../../../src/core/state/secrets.js";
import { urn, WIDGET } from "../patch/fixtures.js";
import { SEEDED } from "../state/arbitraries.js";
import { changed, confirm, decide, OLD, previewOf, stackOutputs, step, upgradeOf } from "./fixtures.js";

const NAMES = ["a", "b", "c"];
const LEAVES = [
  ["size"],
  ["key"],
  ["rules", 0, "note"],
  ["rules", 0, "cidr"],
  ["rules", 1, "cidr"],
  ["spec", "disk", "kind"],
];
const DEPLOYED = {
  size: "deployed",
  key: seal("deployed"),
  rules: [{ note: "deployed", cidr: "deployed" }, { cidr: "deployed" }],
  spec: { disk: { kind: "deployed" } },
};

const place = fc.record({ name: fc.constantFrom(...NAMES), leaf: fc.constantFrom(...LEAVES) });
const keyOf = ({ name, leaf }) => `${name} ${leaf}`;

/** What goes on beside the harm, at most one thing on each leaf. */
const noises = fc.uniqueArray(
  fc.tuple(place, fc.constantFrom("edit", "replacing edit", "drift", "allowed")).map(([at, role]) => ({ ...at, role })),
  { selector: keyOf, maxLength: 12 },
);

const LEAF_HARMS = ["input", "planned output", "replace"];
const harms = fc
  .tuple(place, fc.constantFrom(...LEAF_HARMS, ...LEAF_HARMS, "delete", "create", "output", "id", "secret lost"))
  .map(([at, role]) => ({ ...at, role }));

/** Whether each version names leaves or only top-level properties. */
const styles = fc.record({ old: fc.boolean(), target: fc.boolean() });

function withValues(properties, causes, roles, value) {
  return causes
    .filter(({ role }) => roles.includes(role))
    .reduce((sofar, { leaf }) => withValueAt(sofar, leaf, leaf[0] === "key" ? seal(value) : value), properties);
}

const liveOf = (causes) => withValues(DEPLOYED, causes, ["drift"], "drifted");

/** What an honest engine shows of the causes. */
function previewWith(all, { on, namesLeaves }) {
  // A secret keeps its stored value through the refresh, so no preview meets its drift.
  const causes = all.filter(({ role, leaf }) => role !== "drift" || leaf[0] !== "key");
  const events = NAMES.flatMap((name) => {
    const own = causes.filter((cause) => cause.name === name);
    const about = { on, urn: urn(WIDGET, name) };
    if (own.some(({ role }) => role === "delete")) return [step("delete", about)];
    const named = (roles) =>
      own.filter(({ role }) => roles.includes(role)).map(({ leaf }) => (namesLeaves ? formatPath(leaf) : leaf[0]));
    const diffs = [...new Set(named(["edit", "replacing edit", "drift", "allowed", ...LEAF_HARMS]))];
    if (diffs.length === 0) return [step("same", about)];

    const edited = withValues(DEPLOYED, own, ["edit", "replacing edit"], "edited");
    const inputs = withValues(withValues(edited, own, ["allowed"], "allowed"), own, ["input", "replace"], "harm");
    const planned = withValues(inputs, own, ["planned output"], "harm");
    const keys = [...new Set(named(["replacing edit", "replace"]))];
    return changed(liveOf(own), inputs, { ...about, diffs, planned, ...(keys.length > 0 && { keys }) });
  });
  const has = (role) => causes.some((cause) => cause.role === role);
  const created = has("create") ? [step("create", { on, urn: urn(WIDGET, "new") })] : [];
  return previewOf(events, created, step("same", { on }), stackOutputs({ url: 1 }, { url: has("output") ? 2 : 1 }));
}

function verdictOn(noise, harm, style) {
  const causes = harm ? [...noise, harm] : noise;
  const resources = (among) =>
    Object.fromEntries(
      NAMES.map((name) => {
        const own = among.filter((cause) => cause.name === name);
        const has = (role) => own.some((cause) => cause.role === role);
        const tokens = has("secret lost") ? seal("one") : [seal("one"), seal("two")];
        return [name, { id: has("id") ? "other" : name, outputs: { ...liveOf(own), tokens } }];
      }),
    );
  const allowances = noise
    .filter(({ role }) => role === "allowed")
    .map(({ name, leaf }) => ({ at: "2.0.0", urn: urn(WIDGET, name), operation: "update", paths: [formatPath(leaf)] }));
  const onOld = (...roles) =>
    previewWith(
      noise.filter(({ role }) => roles.includes(role)),
      { on: OLD, namesLeaves: style.old },
    );
  const preview = previewWith(causes, { on: "default_2_0_0", namesLeaves: style.target });
  const upgrade = upgradeOf({
    before: resources([]),
    after: resources(causes),
    plan: { allowances },
    preview,
    acceptDrift: true,
  });
  const verdict = decide(upgrade, {
    baseline: onOld("edit", "replacing edit"),
    refresh: { state: upgradeOf({ before: resources(noise) }).start },
    refreshedBaseline: onOld("edit", "replacing edit", "drift"),
  });
  return { ...verdict, preview };
}

/** Where only a block is named, whatever changes in it beside a cause of replacement is taken for a cause too. */
function isPlain(noise, style) {
  const replacing = noise.filter(({ role }) => role === "replacing edit");
  const sharesBlock = (cause) =>
    cause.role !== "replacing edit" &&
    replacing.some(({ name, leaf }) => name === cause.name && leaf[0] === cause.leaf[0]);
  return (style.old && style.target) || !noise.some(sharesBlock);
}

test("one harmful change never passes, whatever it hides among, and without it the upgrade always does", () => {
  const property = fc.property(noises, harms, styles, (all, harm, style) => {
    const noise = all.filter((cause) => cause.role !== "allowed" || keyOf(cause) !== keyOf(harm));

    const harmful = verdictOn(noise, harm, style);
    expect(harmful.status).toBe("blocked");
    expect(JSON.stringify([harmful.anomalies, harmful.pendingChanges])).not.toContain("plaintext");

    fc.pre(isPlain(noise, style));
    const harmless = verdictOn(noise, undefined, style);
    expect([harmless.status, harmless.anomalies]).toEqual(["rehearsed", []]);
    expect(confirm(harmless.preview, harmless.expectations).anomalies).toEqual([]);
    if (harm.role !== "id" && harm.role !== "secret lost")
      expect(confirm(harmful.preview, harmless.expectations).anomalies).not.toEqual([]);
  });
  fc.assert(property, { ...SEEDED, numRuns: 500 });
});
