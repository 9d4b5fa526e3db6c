#!/usr/bin/env node
import { toFailure } from "../core/errors.js";
import { reportOf } from "../core/report.js";
import { isOn } from "../core/text.js";
import { requireSupportedPlatform } from "../system/platform.js";
import { EXIT, exitCodeOf } from "./exit-codes.js";
import { parseCommandLine } from "./parse.js";
import { Terminal } from "./terminal.js";

async function main(words: readonly string[]): Promise<number> {
  // An error in the command line must be printed as JSON too, so --json is looked for before anything is parsed.
  const hasJsonFlag = words.some((word) => /^(--json(=true)?|-[a-z]*j[a-z]*)$/.test(word));
  let terminal = new Terminal({ json: hasJsonFlag || isOn(process.env.UPGRADE_STACK_JSON) });
  try {
    requireSupportedPlatform();
    const parsed = await parseCommandLine(words);
    if (!parsed) return EXIT.ok;
    terminal = new Terminal(parsed.flags);
    return await parsed.command.run(parsed.flags, terminal);
  } catch (error) {
    const report = reportOf([], { error: toFailure(error) });
    terminal.report(report, "upgrade");
    return exitCodeOf(report);
  }
}

// A write fails once `head` has exited or the terminal is closed. Unhandled, that error would end a run half way.
for (const stream of [process.stdout, process.stderr]) stream.on("error", () => {});

main(process.argv.slice(2)).then((code) => {
  process.exitCode = code;
});
