import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { z } from "zod";
import { parseFleetFile } from "../../src/fleet/config/fleet-file.js";

const read = (path: string) => readFileSync(new URL(`../../${path}`, import.meta.url), "utf8");
const parsed = (body: string) => parseFleetFile(`formatVersion: 1\n${body}\n`, "fleet.yaml");

test.each([
  ["concurency: 2", '2:1: unknown key "concurency"'],
  ["concurrency: 0", "2:14: concurrency"],
  ["upgrades:\n  - provider: gcp\n    to: 7.10", "4:9: upgrades[0].to: YAML reads 7.10 as a number"],
  ["upgrades: [{ provider: gcp, to: newest }]", "2:33: upgrades[0].to: must be a version"],
  [
    "upgrades:\n  - { provider: gcp, to: latest }\n  - { provider: pulumi-gcp, to: latest }",
    "4:17: upgrades[1].provider: gcp is named twice",
  ],
  ["waves:\n  - name: a\n  - name: b", "3:5: waves[0]: only the last wave"],
  ["waves: [{ name: a, soak: soon }]", "2:26: waves[0].soak: must be a duration"],
  ['schedule: { cron: "61 * * * *" }', "2:19: schedule.cron"],
  ['schedule: { cron: "* * * * * *" }', "2:19: schedule.cron"],
  ['schedule: { cron: "0 0 30 2 *" }', "2:19: schedule.cron"],
  ['schedule: { cron: "0 3 * * MON-THU", timeZone: Mars }', "2:48: schedule.timeZone"],
  ["waves: [", "3:1: "],
])("%j is located", (body, problem) => {
  expect(() => parsed(body)).toThrow(`fleet.yaml:${problem}`);
});

test.each([
  "environment: [{ variables: { TOKEN: hunter2 } }]",
  'schedule: { cron: "0 3 * * *", webhook: "http://127.0.0.1/hunter2" }',
])("a value in place of a reference is refused, and not repeated", (body) => {
  expect(() => parsed(body)).toThrow(/^(?!.*hunter2)fleet\.yaml:2:\d+: .*values are never written/s);
});

test("unless it says otherwise, a fleet only rehearses and tolerates no failure", () => {
  expect(parsed('schedule: { cron: "0 3 * * *" }')).toMatchObject({
    failureBudget: 0,
    schedule: { apply: false, timeZone: "UTC" },
  });
});

test("the example suits the parser and the generated schema", () => {
  const text = read("examples/fleet/fleet.yaml");
  const editor = z.fromJSONSchema(JSON.parse(read("fleet.schema.json")));

  expect(parseFleetFile(text, "fleet.yaml").waves).toHaveLength(3);
  expect(editor.safeParse(parse(text)).error).toBeUndefined();
  expect(editor.safeParse({ ...parse(text), wave: [] }).success).toBe(false);
});
