import { expect, test } from "vitest";
import { exitCodeOf } from "../../src/cli/exit-codes.js";
import { pathOptions, projectOptions } from "../../src/cli/flags.js";
import { parseCommandLine } from "../../src/cli/parse.js";

async function read(line) {
  const { flags } = await parseCommandLine(line.split(" "));
  return { ...projectOptions(flags), ...pathOptions(flags), dryRun: flags["dry-run"] };
}

test.each([
  ["--provider gcp --to 7.10", { targets: [{ provider: "gcp", to: "7.10" }] }],
  ["--provider aws --to 7 --provider eks --to 4", { targets: [{ to: "7" }, { provider: "eks", to: "4" }] }],
  ["-s 007 -s b -C app", { stacks: ["007", "b"], cwd: "app" }],
  ["--preview-only", { dryRun: true }],
  ["--dry-run=true", { dryRun: true }],
  ["--dry-run=false", { dryRun: false }],
  ["--timeout 1.5m", { timeoutSeconds: 90 }],
])("%s is read", async (line, options) => {
  expect(await read(line)).toMatchObject(options);
});

test.each([
  ["--yes --dry-run=1", '--dry-run takes true, false or no value, not "1"'],
  ["--yes --preview-only=True", "--preview-only takes true, false or no value"],
  ["--yes --dry-run=", "--dry-run takes true, false or no value"],
  ["--yes --dry-run yes", "Unknown argument: yes"],
  ["--yes -- --dry-run", "Nothing may follow `--`"],
  ["--yes --dryrun", "Unknown argument: dryrun"],
  ["--provider gcp --version 8.3.1", "--version takes no value"],
  ["--provider gcp --version=latest", "--version takes no value"],
  ["pth", "Unknown argument: pth"],
  ["plans", "needs a subcommand"],
  ["patch --state a", "Missing required argument: out"],
  ["--provider gcp --to", "following: to"],
  ["--provider aws --provider eks --to 7", "2 --provider and 1 --to"],
  ["-C a -C b", "--cwd is given more than once"],
  ["--no-baseline", "--baseline needs a value"],
  ["--timeout soon", "is not a duration"],
])("%s is refused", async (line, message) => {
  await expect(read(line)).rejects.toMatchObject({ code: "usage", message: expect.stringContaining(message) });
});

test.each([
  ["rollback-failed", "cancelled", 10],
  ["failed", "command-failed", 1],
  ["failed", "usage", 2],
  ["failed", "bad-input", 2],
  ["failed", "no-such-stack", 6],
  ["failed", "cancelled", 8],
  ["failed", "timed-out", 9],
  ["rolled-back", undefined, 7],
  ["blocked", undefined, 7],
  ["inconclusive", undefined, 11],
  ["skipped", undefined, 0],
  ["rehearsed", undefined, 0],
])("%s, with the error %s, exits %i", (status, code, exit) => {
  expect(exitCodeOf({ status, error: code && { code, message: "" } })).toBe(exit);
});

test.each([
  ["upgrade --provider gcp", /An upgrade needs no command.*The commands are path, patch, /],
  ["path --force", /--help/],
  ["--force", /--help/],
])("the hint for %s fits the mistake", async (line, hint) => {
  await expect(read(line)).rejects.toMatchObject({ hint: expect.stringMatching(hint) });
});
