import { expect, test, vi } from "vitest";
import { parseCommandLine } from "../../src/cli/parse.js";
import { Terminal } from "../../src/cli/terminal.js";

async function flagsOf(line: string, variables: Record<string, string>) {
  const env = Object.fromEntries(Object.entries(variables).map(([name, value]) => [`UPGRADE_STACK_${name}`, value]));
  return (await parseCommandLine(line.split(" ").filter(Boolean), env))?.flags ?? {};
}

test.each([
  [
    "",
    { DRY_RUN: "TRUE", REPAIR: "0", JSON: "1", TO: "7.10" },
    { "dry-run": true, repair: false, json: true, to: ["7.10"] },
  ],
  ["", { PREVIEW_ONLY: "true" }, { "dry-run": true }],
  ["", { STACK: "dev, prod", FORGET: "a,b\nc\n" }, { stack: ["dev", "prod"], forget: ["a,b", "c"] }],
  [
    "-s qa --no-dry-run -C here",
    { STACK: "dev", DRY_RUN: "1", CWD: "there" },
    { stack: ["qa"], "dry-run": false, cwd: "here" },
  ],
  ["patch", { STATE: "in.json", OUT: "out.json" }, { state: "in.json", out: "out.json" }],
  ["plans list", { PROVIDER: "gcp" }, { provider: "gcp" }],
])("`%s` takes %j", async (line, variables, expected) => {
  expect(await flagsOf(line, variables)).toMatchObject(expected);
});

test.each([
  ["history", { YES: "maybe", TO: "8", NO_SUCH_FLAG: "1" }, "yes"],
  ["", { YES: "" }, "yes"],
  ["rollback", { RUN: "r1" }, "run"],
  ["--all-stacks", { STACK: "dev" }, "stack"],
  ["-s dev", { ALL_STACKS: "true" }, "all-stacks"],
  ["path --state in.json", { STACK: "dev" }, "stack"],
  ["--provider aws", { PROVIDER: "gcp", TO: "8" }, "to"],
])("`%s` passes over %j", async (line, variables, flag) => {
  expect(await flagsOf(line, variables)).not.toHaveProperty(flag);
});

test.each([
  [{ DRY_RUN: "yes" }, /UPGRADE_STACK_DRY_RUN is "yes"/],
  [{ COLOR: "pink" }, /color.*pink/s],
])("%j is a usage error", async (variables, message) => {
  await expect(flagsOf("", variables)).rejects.toMatchObject({
    code: "usage",
    message: expect.stringMatching(message),
  });
});

test.each([
  ["", undefined, true],
  ["1", undefined, false],
  ["1", "always", true],
  ["", "never", false],
] as const)("on a terminal, NO_COLOR=%s with --color %s gives colour: %s", (value, color, expected) => {
  vi.stubEnv("TERM", "xterm").stubEnv("NO_COLOR", value);
  const { isColorSupported } = new Terminal({ color }).colorsFor({ isTTY: true } as NodeJS.WriteStream);
  vi.unstubAllEnvs();

  expect(isColorSupported).toBe(expected);
});
