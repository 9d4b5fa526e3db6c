import semver from "semver";
import { describe, expect, test } from "vitest";
import { shippedPlans } from "../../scripts/shipped-plans.mjs";
import { checkExamples } from "../../src/core/patch/check-examples.js";
import { blockOn, newestIn } from "../../src/core/path/requests.js";
import { RULE_KINDS } from "../../src/core/rules/plan.js";

describe.each(shippedPlans())("$file", ({ file, text, plan }) => {
  test("is named for its provider, states its packaging and points editors at the schema", () => {
    expect(file).toBe(`${plan.provider}.yaml`);
    expect(plan.packaging).toBeDefined();
    expect(text.split("\n")[0]).toBe("# yaml-language-server: $schema=./plan.schema.json");
  });

  test("gives a source and evidence for every rule", () => {
    for (const rule of RULE_KINDS.flatMap((kind) => plan[kind])) {
      expect(rule, rule.id).toMatchObject({ source: expect.stringMatching(/^https:/), evidence: expect.any(String) });
    }
  });

  test("lists a usable release of every major that it spans", () => {
    const majors = plan.releases.map((release) => semver.major(release));
    expect(majors).not.toEqual([]);
    for (let major = Math.min(...majors); major <= Math.max(...majors); major++) {
      expect(newestIn(`${major}.x`, plan.releases, plan), `${major}.x`).toBeDefined();
    }
  });

  test("never sends a stack to a release that it blocks", () => {
    const advised = [...plan.stops.map((stop) => stop.version), ...plan.blocked.flatMap((rule) => rule.use ?? [])];
    expect(advised.filter((version) => blockOn(version, plan))).toEqual([]);
  });

  test("names only its own types in patches, and the properties of an allowed update", () => {
    const isOwn = (type: string) =>
      type.startsWith(`${plan.provider}:`) || type === `pulumi:providers:${plan.provider}`;
    expect(plan.patches.flatMap((patch) => patch.types).filter((type) => !isOwn(type))).toEqual([]);
    const updates = plan.allowances.filter(({ operation }) => operation === "update");
    expect(updates.filter(({ paths }) => paths.length === 0)).toEqual([]);
  });

  test.each(plan.patches)("$id has an example that changes something, and all of its examples pass", (patch) => {
    expect(patch.examples.some(({ after }) => after === null || Object.keys(after).length > 0)).toBe(true);
    expect(checkExamples(patch, plan.provider)).toEqual([]);
  });
});
