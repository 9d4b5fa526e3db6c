import { expect, test } from "vitest";
import { COMMANDS } from "../../src/cli/commands/all-commands.js";
import { completionScript } from "../../src/cli/commands/completion-command.js";
import { run } from "../support/run.mjs";

/** What bash offers at the end of the line. */
async function offered(typed: string): Promise<string[]> {
  const line = `upgrade-stack ${typed}`;
  const script = `${completionScript(COMMANDS, "bash").join("\n")}
    COMP_LINE=$1; COMP_POINT=\${#1}; shift; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))
    _upgrade_stack; echo "\${COMPREPLY[@]}"`;
  return (await run("bash", ["-c", script, "bash", line, ...line.split(" ")])).stdout.split(/\s/).filter(Boolean);
}

test.each([
  ["ro", ["rollback"]],
  ["--provider gcp --dry", ["--dry-run"]],
  ["-C infra status --ch", ["--check"]],
  ["history --dry", []],
  ["plans l", ["list"]],
  ["plans list --pr", ["--provider"]],
  ["--color a", ["auto", "always"]],
  ["--markdown ", []],
])("bash completes `%s`", async (typed, expected) => {
  expect(await offered(typed)).toEqual(expected);
});
