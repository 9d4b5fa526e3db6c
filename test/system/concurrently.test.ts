import { setImmediate as turn } from "node:timers/promises";
import { expect, test } from "vitest";
import { concurrently } from "../../src/system/concurrently.js";

test("after a failure nothing is started, and what is under way ends first", async () => {
  const ended: number[] = [];

  const all = concurrently([1, 2, 3], 2, async (item) => {
    if (item === 1) throw new Error("first");
    await turn();
    ended.push(item);
  });

  await expect(all).rejects.toThrow("first");
  expect(ended).toEqual([2]);
});
