// Each file in cases/ is one program, with the edits that it is to get and the sites that are to remain.
import { mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { readCases, rewriteTexts } from "../../support/rewriting.js";

const CASES = new URL("cases/", import.meta.url);

describe.each(readdirSync(CASES))("%s", (name) => {
  const provider = name.replace(/-\w+\.txt$/, "");
  const cases = readCases(new URL(name, CASES));
  const folder = mkdtempSync(join(tmpdir(), "rewrite-"));
  const project = { folder, configFile: join(folder, "tsconfig.json") };
  const textsOf = (pick) => Object.fromEntries(cases.map((each) => [each.path, pick(each)]));
  let result;
  beforeAll(async () => {
    writeFileSync(
      project.configFile,
      JSON.stringify({ compilerOptions: { strict: true, target: "es2020", module: "commonjs" } }),
    );
    for (const { path, before } of cases) writeFileSync(join(folder, path), before);
    result = await rewriteTexts(
      provider,
      textsOf(({ before }) => before),
      project,
    );
  });
  afterAll(() => rmSync(folder, { recursive: true }));

  test.each(cases)("$path", ({ path, after, sites }) => {
    expect.soft(result.files[path]).toBe(after);
    expect(result.remaining.filter(({ file }) => file === path)).toMatchObject(
      sites.map(({ line, reason }) => ({ line, reason: expect.stringContaining(reason) })),
    );
  });

  test("a second run changes nothing, and finds the same left to do", async () => {
    const again = await rewriteTexts(provider, result.files, project);
    expect(again.files).toEqual(result.files);
    expect(again.remaining.map(({ reason }) => reason)).toEqual(result.remaining.map(({ reason }) => reason));
  });

  test("a byte order mark and Windows line ends stay, and change nothing else", async () => {
    const asOnWindows = (text) => `\uFEFF${text.replaceAll("\n", "\r\n")}`;
    const { files, remaining } = await rewriteTexts(
      provider,
      textsOf(({ before }) => asOnWindows(before)),
      project,
    );
    expect(files).toEqual(textsOf(({ path }) => asOnWindows(result.files[path])));
    expect(remaining).toEqual(result.remaining);
  });
});
