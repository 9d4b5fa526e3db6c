// The real SDK against a stand-in for the CLI, which notes each command that it is given.
import { chmodSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { LocalWorkspace, PulumiCommand, Stack } from "@pulumi/pulumi/automation/index.js";
import { expect, test } from "vitest";
import { Redactor } from "../../src/core/state/redactor.js";
import { callerOf, openStack, openWorkspace } from "../../src/pulumi/automation.js";
import { PulumiCli } from "../../src/pulumi/cli.js";
import { Processes } from "../../src/system/processes.js";
import { folderWith } from "../support/program.js";

const SUMMARY = { sequence: 0, timestamp: 0, summaryEvent: { resourceChanges: { same: 1 } } };

function standIn(version: string) {
  const script = `#!/bin/sh
    case "$*" in *version) echo v${version}; exit;; esac
    echo "$*" >> commands
    while [ $# -gt 0 ]; do
      case "$1 $2" in "--event-log /"*) echo '${JSON.stringify(SUMMARY)}' > "$2";; esac
      shift
    done`;
  const cwd = folderWith({ "Pulumi.yaml": "name: web\nruntime: yaml\n", "bin/pulumi": script });
  const command = join(cwd, "bin/pulumi");
  chmodSync(command, 0o755);
  const processes = new Processes({ env: {}, timeoutMs: 60_000, redactor: new Redactor(), emit: () => {} });
  const logFolders: string[] = [];
  const pulumi = new PulumiCli({ command, processes, onEventLog: (folder) => logFolders.push(folder) });
  const commands = () => readFileSync(join(cwd, "commands"), "utf8").trimEnd().split("\n");
  return { cwd, command, pulumi, logFolders, commands };
}

test.each(["refresh", "preview"])(
  "a %s is one supervised command, with our flags, and all of its events are read",
  async (operation) => {
    const { cwd, pulumi, logFolders, commands } = standIn("3.200.0");
    const logged = [];
    const workspace = await openWorkspace(pulumi, { cwd }, (event) => logged.push(event));
    const stack = await openStack(workspace, "dev", ["--config-file", "copy.yaml"]);

    await stack[operation]({ onEvent: () => {} });

    expect(commands()).toEqual([expect.stringMatching(new RegExp(`^--non-interactive ${operation} `))]);
    expect(commands()[0]).toContain(" --config-file copy.yaml");
    expect(commands()[0]).toContain(" --stack dev");
    expect(commands()[0]).toContain(` --event-log ${logFolders[0]}/`);
    expect(logged).toEqual([SUMMARY]);
  },
);

test("a newer CLI streams its events, so no file holds them", async () => {
  const { cwd, pulumi, logFolders, commands } = standIn("3.248.0");
  const stack = await openStack(await openWorkspace(pulumi, { cwd }), "dev", []);

  await stack.refresh({ onEvent: () => {} });

  expect(commands()).toEqual([expect.stringContaining(" --event-log tcp://127.0.0.1:")]);
  expect(logFolders).toEqual([]);
});

test("a caller's workspace tells its CLI and its inline program", async () => {
  const { cwd, command } = standIn("3.248.0");
  const program = async () => {};
  const pulumiCommand = await PulumiCommand.get({ root: cwd });
  const stack = await Stack.select("dev", await LocalWorkspace.create({ workDir: cwd, pulumiCommand, program }));

  expect(callerOf(stack)).toEqual({ command, inline: program, stackClass: Stack });
});
