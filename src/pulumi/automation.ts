// Every override of the Pulumi SDK, and every use of an undocumented part of it, is in this file. Its test fails if a
// new SDK changes those parts.
import { appendFileSync } from "node:fs";
import { dirname, isAbsolute } from "node:path";
import type { LocalWorkspace, PulumiCommand, PulumiFn, Stack } from "@pulumi/pulumi/automation/index.js";
import type { EngineEvent } from "../core/gate/engine-log.js";
import { parseJson } from "../core/json.js";
import { throughPipe } from "../system/named-pipe.js";
import type { Environment, Output, Processes } from "../system/processes.js";
import type { CommandPlace, PulumiCli, PulumiOptions } from "./cli.js";

export type InlineProgram = PulumiFn;

/** The CLI, Stack class and inline program of a library caller's own Automation API workspace. */
export interface Caller extends Pick<PulumiOptions, "command" | "stackClass"> {
  inline?: InlineProgram;
}

export function callerOf(stack: Stack): Caller {
  const { pulumiCommand, program } = stack.workspace as LocalWorkspace;
  const stackClass = program && (stack.constructor as typeof Stack);
  return { command: pulumiCommand?.command, inline: program, stackClass };
}

/** Loading the SDK blocks for up to a second, so the commands before the first refresh call the CLI directly. */
export function loadSdk(): Promise<typeof import("@pulumi/pulumi/automation/index.js")> {
  return import("@pulumi/pulumi/automation/index.js");
}

/**
 * Opens a workspace that runs its commands through `PulumiCli`, because the SDK's own runner hides the child's process
 * id and quotes its output in errors. Up to CLI 3.205, the engine's events go to `onRelayed` instead of the SDK's
 * `onEvent`.
 */
export async function openWorkspace(
  pulumi: PulumiCli,
  place: CommandPlace,
  onRelayed?: (event: EngineEvent) => void,
): Promise<LocalWorkspace> {
  const [version, { LocalWorkspace }] = await Promise.all([pulumi.version(), loadSdk()]);
  const run = (args: string[], cwd: string, env: Environment): Promise<Output> => {
    const runWith = (words: string[]): Promise<Output> =>
      pulumi.run({ cwd, env: { ...env, ...place.env } }, words, { confidential: true });
    const logFileIndex = args.findIndex((word, index) => args[index - 1] === "--event-log" && isAbsolute(word));
    const logFile = args[logFileIndex];
    if (!logFile) return runWith(args);
    pulumi.noteEventLogFolder(dirname(logFile));
    return relayingEvents(pulumi.processes, logFile, onRelayed, (pipe) => runWith(args.with(logFileIndex, pipe)));
  };
  const pulumiCommand = { command: pulumi.command, version, run } as unknown as PulumiCommand;
  return LocalWorkspace.create({ workDir: place.cwd, pulumiCommand });
}

/** Opens a stack on which a refresh or a preview runs a single CLI command, with `flags` added to it. */
export async function openStack(
  workspace: LocalWorkspace,
  name: string,
  flags: readonly string[],
  stackClass?: typeof Stack,
): Promise<Stack> {
  // Selecting would change the user's selection; every command names its stack anyway.
  workspace.selectStack = async () => {};
  workspace.serializeArgsForOp = async () => [...flags];
  const StackClass = stackClass ?? (await loadSdk()).Stack;
  const stack = await StackClass.select(name, workspace);
  // The SDK follows a refresh with a `stack history`, which costs as much as the refresh and is not needed.
  stack.info = async () => undefined;
  return stack;
}

/**
 * Before 3.206 the Automation API reads the engine's events from a file, and they can quote secrets in clear. So the
 * engine is given a named pipe. Only the summary goes on to the file, since the SDK warns if it finds none.
 */
function relayingEvents<T>(
  processes: Processes,
  logFile: string,
  onEvent: ((event: EngineEvent) => void) | undefined,
  runEngine: (pipe: string) => Promise<T>,
): Promise<T> {
  const pipe = `${logFile}.pipe`;
  const onLine = (line: string): void => {
    const event = parseJson(line) as EngineEvent | undefined;
    if (event) onEvent?.(event);
    if (event?.summaryEvent) appendFileSync(logFile, `${line}\n`);
  };
  return throughPipe(processes, pipe, onLine, () => runEngine(pipe));
}
