import { expect, test } from "vitest";
import { meantBy } from "../../../src/core/state/stack-references.js";

test.each([
  ["dev", "dev"],
  ["me/dev", "dev"],
  ["me/web/dev", "dev"],
  ["corp/dev", "corp/dev"],
  ["corp/web/dev", "corp/dev"],
  ["prod", undefined],
])("%s means the stack that is listed as %s", (name, listed) => {
  expect([meantBy(name, ["corp/dev", "dev"]), meantBy(name, ["dev", "corp/dev"])]).toEqual([listed, listed]);
});
