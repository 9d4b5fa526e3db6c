// Each file within a file in cases/ is a program of its own, for the SDKs of small-sdks.ts.
import { readdirSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { readCases } from "../../support/rewriting.js";
import { smallRewriter } from "./small-sdks.js";

const CASES = new URL("cases/", import.meta.url);
const rewrite = smallRewriter();

describe.each(readdirSync(CASES))("%s", (name) => {
  test.each(readCases(new URL(name, CASES)))("$path", async ({ path, before, after, sites }) => {
    const { text, remaining } = await rewrite(path, before);
    expect.soft(text).toBe(after);
    expect(remaining).toMatchObject(
      sites.map(({ line, reason }) => ({ line, reason: expect.stringContaining(reason) })),
    );

    const again = await rewrite(path, text);
    expect(again.text).toBe(text);
    expect(again.remaining.length > 0, again.remaining[0]?.reason).toBe(sites.length > 0);
  });
});

test("a library's resource may inherit any provider, so it is not given the default provider's setting", async () => {
  const text = 'import pulumi_acme as acme\ndef grant(opts):\n    acme.Member("a", role="r", opts=opts)\n';
  expect(await rewrite("grants.py", text, { stackConfigs: [] })).toMatchObject({ text, remaining: [{ line: 3 }] });
});
