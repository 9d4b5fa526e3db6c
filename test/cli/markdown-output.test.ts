import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { beforeEach, expect, test, vi } from "vitest";
import { withReportFiles } from "../../src/cli/report-files.js";
import { Terminal } from "../../src/cli/terminal.js";
import { UpgradeError } from "../../src/core/errors.js";
import { reportOf, stackReport } from "../../src/core/report.js";
import { MAX_SUMMARY_BYTES } from "../../src/report/markdown.js";

const report = reportOf([stackReport("web", "dev", "rehearsed", { reason: "x".repeat(900) })]);
const terminal = new Terminal({});
let cwd: string;
const read = (name: string) => readFileSync(join(cwd, name), "utf8");

beforeEach(() => {
  cwd = mkdtempSync(join(tmpdir(), "markdown-"));
  vi.stubEnv("GITHUB_STEP_SUMMARY", join(cwd, "summary.md"));
  return () => {
    vi.unstubAllEnvs().restoreAllMocks();
    rmSync(cwd, { recursive: true });
  };
});

test("what the summary holds already counts towards its limit", async () => {
  writeFileSync(join(cwd, "summary.md"), "a".repeat(MAX_SUMMARY_BYTES - 500));

  await withReportFiles({ cwd }, terminal, async () => report);

  expect(Buffer.byteLength(read("summary.md"))).toBeLessThanOrEqual(MAX_SUMMARY_BYTES);
  expect(read("summary.md").slice(MAX_SUMMARY_BYTES - 500)).toMatch(/^\n\n## ✅ rehearsed.*cut short/s);
});

test("an earlier report is gone before the work starts, and an error takes its place", async () => {
  writeFileSync(join(cwd, "report.md"), "## ✅ rehearsed");
  const work = async () => Promise.reject(new UpgradeError("usage", `The file held "${read("report.md")}".`));

  await expect(withReportFiles({ cwd, markdown: "report.md" }, terminal, work)).rejects.toThrow('The file held "".');

  expect(read("report.md")).toMatch(/^## ❌ failed.*The file held/s);
});

test("a file that cannot be written stops the command before it starts", async () => {
  const work = vi.fn(async () => report);

  await expect(withReportFiles({ cwd, markdown: "." }, terminal, work)).rejects.toMatchObject({ code: "usage" });

  expect(work).not.toHaveBeenCalled();
});

test("a summary that cannot be written is a warning, and the outcome stands", async () => {
  vi.stubEnv("GITHUB_STEP_SUMMARY", cwd);
  const warn = vi.spyOn(terminal, "warn").mockImplementation(() => {});

  expect(await withReportFiles({ cwd }, terminal, async () => report)).toBe(report);
  expect(warn).toHaveBeenCalledWith([expect.stringContaining("could not be written")]);
});
