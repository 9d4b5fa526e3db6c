import { expect, test } from "vitest";
import { isIncluded, variablesOf } from "../../src/fleet/config/selection.js";
import { fileOf } from "../support/fleet-facts.js";

test.each([
  ["prod", "prod", true],
  ["prod", "acme-corp/prod", true],
  ["prod", "prod-eu", false],
  ["web/prod-*", "prod-eu", true],
  ["api/*", "prod", false],
  ["*-eu-*", "prod-eu-1", true],
  ["pro*rod", "prod", false],
  ["p.od", "prod", false],
  ["v1.*", "v1.2", true],
  ["!dev", "prod", false],
  ["{dev,prod}", "prod", false],
  ["pro?", "prod", false],
])("the pattern %s and web's stack %s: %s", (pattern, stack, expected) => {
  expect(isIncluded(fileOf({ stacks: { include: [pattern] } }), "web", stack)).toBe(expected);
  expect(isIncluded(fileOf({ stacks: { exclude: [pattern] } }), "web", stack)).toBe(!expected);
});

test("a later entry overrides an earlier one, and a stack's variables are not the project's", () => {
  const file = fileOf({
    environment: [
      { variables: { KEY: { env: "ALL" } } },
      { projects: ["api"], variables: { OTHER: { env: "API" } } },
      { stacks: ["prod"], variables: { KEY: { file: "prod.key" } } },
    ],
  });

  expect(variablesOf(file, "web")).toEqual({ KEY: { env: "ALL" } });
  expect(variablesOf(file, "api", "prod")).toEqual({ KEY: { file: "prod.key" }, OTHER: { env: "API" } });
});
