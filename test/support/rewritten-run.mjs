// What the tests of a whole run with --rewrite share, in each language.
import { expect } from "vitest";
import { providerVersions } from "./sandbox.mjs";

export const TO_6 = ["--provider", "cloudflare", "--to", "6.22.1"];

export const RECORD = "cloudflare:index/record:Record";

function schemaWith(versions, address) {
  const texts = ["zoneId", "name", "type", address].map((name) => [name, { type: "string" }]);
  const properties = { ...Object.fromEntries(texts), ttl: { type: "number" } };
  return { versions, schema: { resources: { [RECORD]: { inputProperties: properties, properties } } } };
}

/** The stand-in migrates a record's value when it reads one, as the real provider does. */
export const CLOUDFLARE = {
  realRegistry: true,
  providers: { cloudflare: ["5.49.1", "6.22.1"] },
  schemas: [schemaWith("5", "value"), schemaWith("6", "content")],
  rules: [
    {
      versions: ">=6",
      method: "Read",
      when: { path: "value", is: "present" },
      rename: { value: "content", "inputs.value": "inputs.content" },
    },
  ],
};

export async function expectRewrittenAndUndone(box, file, rewritten) {
  const before = { text: box.read(file), resources: (await box.state()).deployment.resources };

  const { json, stdout } = await box.cli(...TO_6, "--rewrite", "--yes", "--json");

  expect([json.status, json.stacks[0]?.pendingChanges, box.read(file)], stdout).toEqual(["upgraded", [], rewritten]);
  expect(json.files).toContain(file);
  expect(json.rewrite).toMatchObject({ diff: expect.stringContaining(`--- a/${file}\n`), remaining: [] });
  expect(providerVersions(await box.state(), "cloudflare")).toEqual(["6.22.1"]);

  const undone = await box.cli("rollback", "--yes", "--json");
  expect([undone.json.status, undone.json.restored?.differences, undone.json.notices], undone.stdout).toEqual([
    "rolled-back",
    [],
    [],
  ]);
  expect({ text: box.read(file), resources: (await box.state()).deployment.resources }).toEqual(before);
}
