import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { KeptSdk } from "../../src/pulumi/kept-sdks.js";

const SOURCE = ["terraform-provider@0.14.0", "hashicorp/random", "3.9.0"];

function setUp() {
  const root = mkdtempSync(join(tmpdir(), "kept-"));
  onTestFinished(() => rmSync(root, { recursive: true }));
  const [home, sdk, copy] = ["home", "sdk", "copy"].map((name) => join(root, name));
  mkdirSync(sdk);
  writeFileSync(join(sdk, "index.ts"), "generated");
  const open = (source = SOURCE, language = "nodejs", version = "3.200.0") =>
    KeptSdk.of({ home, version: async () => ({ version }) }, language, source);
  return { home, sdk, copy, open };
}

test("an SDK is kept for the same versions, language and CLI, and for no others", async () => {
  const { sdk, copy, open } = setUp();
  await (await open()).keep("generated", sdk);

  const others = [open(SOURCE.with(2, "3.9.1")), open(SOURCE, "python"), open(SOURCE, "nodejs", "3.201.0")];
  for (const other of others) expect(await (await other).copyTo("generated", copy)).toBe(false);
  expect(await (await open()).copyTo("compiled", copy)).toBe(false);
  expect(await (await open()).copyTo("generated", copy)).toBe(true);
  expect(readFileSync(join(copy, "index.ts"), "utf8")).toBe("generated");
});

test.each(["terraform-provider", "./plugins/terraform-provider@1.0.0", "github.com/acme/plugin@1.0.0"])(
  "an SDK from %s is not kept, since that source can change",
  async (plugin) => {
    const { home, sdk, open } = setUp();
    await (await open(SOURCE.with(0, plugin))).keep("generated", sdk);
    expect(existsSync(home)).toBe(false);
  },
);

test("an SDK that has not been used for a month goes when another is kept", async () => {
  const { home, sdk, copy, open } = setUp();
  const [unused, used, added] = await Promise.all(
    ["1.0.0", "2.0.0", "3.0.0"].map((each) => open(SOURCE.with(2, each))),
  );
  for (const kept of [unused, used]) await kept.keep("generated", sdk);
  const folder = join(home, "upgrade-stack", "sdks");
  for (const name of readdirSync(folder)) utimesSync(join(folder, name), 0, 0);

  await used.copyTo("generated", copy);
  await added.keep("generated", sdk);

  expect([await unused.copyTo("generated", copy), await used.copyTo("generated", copy)]).toEqual([false, true]);
});

test("a home that cannot be written to keeps nothing, and fails nothing", async () => {
  const { home, sdk, copy, open } = setUp();
  writeFileSync(home, "a file in the folder's place");
  const kept = await open();

  await kept.keep("generated", sdk);

  expect(await kept.copyTo("generated", copy)).toBe(false);
});
