import { expect, test } from "vitest";
import { repairsThatHelped } from "../../../src/core/repair/choose-repairs.js";
import { urn } from "../patch/fixtures.js";

const repairs = ["a:b:Gear", "a:b:Pin"].map((type) => ({ id: type.slice(4), types: [type], operations: [] }));
const failure = (during, ...types) => ({
  during,
  errors: types.map((type) => ({ urn: type && urn(`a:b:${type}`, "x"), message: `bad ${type}` })),
});

test.each([
  ["nothing changes", failure("refresh", "Gear", "Pin"), failure("refresh", "Gear", "Pin"), []],
  ["one type is cured", failure("refresh", "Gear", "Pin"), failure("refresh", "Pin"), ["Gear"]],
  ["the preview is reached", failure("refresh", "Gear", "Pin"), failure("preview", "Pin"), ["Gear", "Pin"]],
  ["a hop that had passed fails", failure("preview", "Gear", "Pin"), failure("refresh", "Nut"), []],
  ["an error that names no resource stays", failure("refresh", ""), failure("refresh", ""), []],
])("the repairs that are kept when %s", (_, before, after, kept) => {
  expect(repairsThatHelped(repairs, before, after).map(({ id }) => id)).toEqual(kept);
});
