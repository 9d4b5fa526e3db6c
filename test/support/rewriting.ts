// Rewrites text in this process, against the real SDKs and with the shipped rules.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { shippedPlansFor } from "../../src/catalogue/plan-files.js";
import { rewritesBetween } from "../../src/core/rules/rewrites.js";
import { rulesFor } from "../../src/core/rules/rules.js";
import { runJob } from "../../src/rewrite/run-job.js";
import { CROSSINGS, nodeSdks } from "./toolchain/sdks.mjs";

export const LANGUAGES = {
  ts: "nodejs",
  js: "nodejs",
  py: "python",
  yaml: "yaml",
  go: "go",
  cs: "dotnet",
  java: "java",
};

/** `files` maps paths to texts, and so does the result's. */
export async function rewriteTexts(provider, files, { folder = "/project", configFile = undefined } = {}) {
  const [from, to] = CROSSINGS[provider];
  const modules = await nodeSdks();
  const sdk = (version) => ({ version, folder: join(modules, `${provider}-${version}`) });
  const language = LANGUAGES[Object.keys(files)[0].split(".").at(-1)];
  const { edits, ...rest } = await runJob(
    {
      folder,
      root: folder,
      configFile,
      language,
      provider,
      packageName: language === "python" ? `pulumi_${provider.replace("-", "_")}` : `@pulumi/${provider}`,
      old: sdk(from),
      rules: rewritesBetween(rulesFor(await shippedPlansFor(provider), { name: provider }), from, to),
      files: Object.entries(files).map(([path, text]) => ({ path, text })),
    },
    sdk(to),
  );
  return { ...rest, files: { ...files, ...Object.fromEntries(edits.map(({ path, text }) => [path, text])) } };
}

/**
 * Reads files that are written one after another, each under a line `=== PATH`. `«old¦new»` marks an edit, and `⚠`
 * the end of a line that is to be reported, with the start of a reason after it.
 */
export function readCases(url) {
  const [, ...parts] = readFileSync(url, "utf8").split(/^=== (.*)\n/m);
  return Array.from({ length: parts.length / 2 }, (_, index) => {
    const [path, marked] = parts.slice(2 * index);
    const side = (group) => marked.replace(/«(.*?)¦(.*?)»/gs, group);
    const sites = side("$1")
      .split("\n")
      .flatMap((line, at) =>
        line
          .split(" ⚠ ")
          .slice(1)
          .map((reason) => ({ line: at + 1, reason })),
      );
    const [before, after] = ["$1", "$2"].map((group) => side(group).replace(/ ⚠ .*/g, ""));
    return { path, before, after, sites };
  });
}
