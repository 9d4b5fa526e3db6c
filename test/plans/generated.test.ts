import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { parseAllDocuments } from "yaml";
import { z } from "zod";
import { GENERATED_FILES } from "../../scripts/generated-files.mjs";
import { shippedPlans } from "../../scripts/shipped-plans.mjs";

const read = (path: string) => readFileSync(new URL(`../../${path}`, import.meta.url), "utf8");

test.each(GENERATED_FILES)("$path is what `npm run generate` writes", async ({ path, render }) => {
  expect(read(path)).toBe(await render());
});

const editor = z.fromJSONSchema(JSON.parse(read("plans/plan.schema.json")));

test.each(shippedPlans())("an editor accepts $file", ({ text }) => {
  for (const document of parseAllDocuments(text)) expect(editor.safeParse(document.toJS()).error).toBeUndefined();
});

test.each(["when", "detect"])("an editor takes one condition or a list in %s, and flags a misspelt key", (key) => {
  const accepts = (conditions: unknown) => {
    const patch = { id: "a", reason: "r", at: "1.0.0", types: ["a:b:C"], operations: [{ forget: {} }] };
    return editor.safeParse({ formatVersion: 1, provider: "a", patches: [{ ...patch, [key]: conditions }] }).success;
  };
  const condition = { path: "size", is: "list" };

  expect([condition, [condition], { path: "size", iz: "list" }, []].map(accepts)).toEqual([true, true, false, false]);
});
