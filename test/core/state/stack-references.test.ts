import { expect, test } from "vitest";
import { fullNameOf } from "../../../src/core/state/stack-references.js";

test.each([
  ["dev", "me", "me/web/dev"],
  ["corp/dev", "me", "corp/web/dev"],
  ["corp/net/dev", "me", "corp/net/dev"],
  ["dev", undefined, "organization/web/dev"],
])("%s, with the default organization %s, is %s", (name, organization, full) => {
  expect(fullNameOf(name, "web", organization)).toBe(full);
});
