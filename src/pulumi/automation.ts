// All that overrides the Pulumi SDK, or reaches past its documented interface. Its test fails if the SDK changes under it.
import { appendFileSync, closeSync, constants, openSync } from "node:fs";
import { Socket } from "node:net";
import { dirname, isAbsolute } from "node:path";
import { createInterface } from "node:readline";
import type { LocalWorkspace, PulumiCommand, PulumiFn, Stack } from "@pulumi/pulumi/automation/index.js";
import { isProviderLog } from "../core/gate/engine-errors.js";
import type { EngineEvent } from "../core/gate/engine-log.js";
import { isObject, parseJson } from "../core/json.js";
import type { Redactor } from "../core/state/redactor.js";
import { readIfPresent } from "../system/files.js";
import type { Environment, Output, Processes } from "../system/processes.js";
import type { Place, PulumiCli, PulumiOptions } from "./cli.js";

export type InlineProgram = PulumiFn;

/** What a caller's own Automation API workspace brings. */
export interface Caller extends Pick<PulumiOptions, "command" | "stackClass"> {
  inline?: InlineProgram;
}

export function callerOf(stack: Stack): Caller {
  const { pulumiCommand, program } = stack.workspace as LocalWorkspace;
  const stackClass = program && (stack.constructor as typeof Stack);
  return { command: pulumiCommand?.command, inline: program, stackClass };
}

/** Loading it blocks, for up to a second, so nothing that comes before a refresh goes through the SDK. */
export function loadSdk(): Promise<typeof import("@pulumi/pulumi/automation/index.js")> {
  return import("@pulumi/pulumi/automation/index.js");
}

/**
 * A workspace whose commands are supervised children: the SDK's own runner hides the child's process id, and quotes its
 * output in errors. Up to CLI 3.205 events go through a file that the SDK polls, and on a busy machine it stops before
 * the last ones, so `onLogged` is given all that the file held.
 */
export async function openWorkspace(
  pulumi: PulumiCli,
  place: Place,
  onLogged?: (events: EngineEvent[] | undefined) => void,
): Promise<LocalWorkspace> {
  const [version, { LocalWorkspace }] = await Promise.all([pulumi.version(), loadSdk()]);
  const run = (args: string[], cwd: string, env: Environment): Promise<Output> => {
    const runWith = (words: string[]): Promise<Output> =>
      pulumi.run({ cwd, env: { ...env, ...place.env } }, words, { confidential: true });
    const at = args.findIndex((word, index) => args[index - 1] === "--event-log" && isAbsolute(word));
    const logFile = args[at];
    if (!logFile) return runWith(args);
    pulumi.options.onEventLog?.(dirname(logFile));
    return relayingEvents(pulumi.processes, logFile, (pipe) => runWith(args.with(at, pipe))).finally(async () =>
      onLogged?.(await eventsIn(logFile)),
    );
  };
  const pulumiCommand = { command: pulumi.command, version, run } as unknown as PulumiCommand;
  return LocalWorkspace.create({ workDir: place.cwd, pulumiCommand });
}

/** A stack whose refresh or preview is one command, which has `flags` too. */
export async function openStack(
  workspace: LocalWorkspace,
  name: string,
  flags: readonly string[],
  stackClass?: typeof Stack,
): Promise<Stack> {
  // Selecting would change the user's selection; every command names its stack anyway.
  workspace.selectStack = async () => {};
  workspace.serializeArgsForOp = async () => [...flags];
  const stack = await (stackClass ?? (await loadSdk()).Stack).select(name, workspace);
  // The SDK follows a refresh with a `stack history`, which costs as much as the refresh and is not needed.
  stack.info = async () => undefined;
  return stack;
}

async function eventsIn(file: string): Promise<EngineEvent[] | undefined> {
  const text = await readIfPresent(file);
  return text?.split("\n").flatMap((line) => (parseJson(line) as EngineEvent | undefined) ?? []);
}

/**
 * Before 3.206 the Automation API reads the engine's events from a file, and a program's debug messages quote its
 * secrets in clear. So the engine is given a named pipe, and only what is safe goes on to the file.
 */
async function relayingEvents<T>(
  processes: Processes,
  logFile: string,
  runEngine: (pipe: string) => Promise<T>,
): Promise<T> {
  const pipe = `${logFile}.pipe`;
  await processes.run({ file: "mkfifo", args: ["-m", "600", pipe], cwd: dirname(pipe) });
  const input = new Socket({ fd: openSync(pipe, constants.O_RDONLY | constants.O_NONBLOCK), writable: false });
  // Until this is closed the pipe has no end, whether or not the engine ever opens it.
  const writer = openSync(pipe, constants.O_WRONLY);

  let failure: unknown;
  const relay = async (): Promise<void> => {
    for await (const line of createInterface({ input })) {
      try {
        appendFileSync(logFile, scrubbed(line, processes.redactor));
      } catch (error) {
        // The rest must still be read, or the engine would wait for ever.
        failure ??= error;
      }
    }
  };
  const relayed = relay().catch((error) => {
    failure ??= error;
  });
  const result = await runEngine(pipe).finally(() => {
    closeSync(writer);
    return relayed;
  });
  if (failure) throw failure;
  return result;
}

/** A debug message is emptied, not dropped: a gap in the numbering would read as a lost event. */
function scrubbed(line: string, redactor: Redactor): string {
  const event = parseJson(line);
  if (!isObject(event)) return "";
  for (const said of [event.diagnosticEvent, event.stdoutEvent].filter(isObject)) {
    const message = String(said.message);
    said.message = said.severity === "debug" && !isProviderLog(message) ? "" : redactor.redact(message);
  }
  return `${JSON.stringify(event)}\n`;
}
