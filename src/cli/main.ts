#!/usr/bin/env node
import { toFailure } from "../core/errors.js";
import { reportOf } from "../core/report.js";
import { isOn } from "../core/text.js";
import { EXIT, exitCodeOf } from "./exit-codes.js";
import { parseCommandLine } from "./parse.js";
import { Terminal } from "./terminal.js";

async function main(words: readonly string[]): Promise<number> {
  // Enough to report a command line that cannot be parsed in the form that was asked for.
  const hasJsonFlag = words.some((word) => /^(--json(=true)?|-[a-z]*j[a-z]*)$/.test(word));
  let terminal = new Terminal({ json: hasJsonFlag || isOn(process.env.UPGRADE_STACK_JSON) });
  try {
    const invocation = await parseCommandLine(words);
    if (!invocation) return EXIT.ok;
    terminal = new Terminal(invocation.flags);
    return await invocation.command.run(invocation.flags, terminal);
  } catch (error) {
    const report = reportOf([], { error: toFailure(error) });
    terminal.report(report, "upgrade");
    return exitCodeOf(report);
  }
}

// A reader that goes away, as `head` or a closed terminal does, must not end a run half way.
for (const stream of [process.stdout, process.stderr]) stream.on("error", () => {});

main(process.argv.slice(2)).then((code) => {
  process.exitCode = code;
});
