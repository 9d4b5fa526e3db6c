import type { Stack } from "@pulumi/pulumi/automation/index.js";
import { isDiskFull, isTransient, KILLED_HINT, NODE_MEMORY_HINT, UpgradeError } from "../core/errors.js";
import {
  type EngineError,
  hasHostEndedAtStart,
  isPolicyPackFailure,
  isProgramKilled,
  isProgramOutOfMemory,
} from "../core/gate/engine-errors.js";
import { type EngineEvent, type EngineLog, readEngineLog, withRecordFields } from "../core/gate/engine-log.js";
import { withPlannedStackOutputs } from "../core/gate/update-plan.js";
import { type Json, parseJson } from "../core/json.js";
import { throughPipe } from "../system/named-pipe.js";
import { CommandError } from "../system/processes.js";
import { type InlineProgram, openStack, openWorkspace } from "./automation.js";
import { type CommandPlace, configFileFlag, type PulumiCli } from "./cli.js";

/** A stack as seen from one folder. */
export interface EngineTarget {
  place: CommandPlace;
  name: string;
  /** A copy in the scratch folder, because the CLI writes to it unasked. Absent if Pulumi Cloud stores the config. */
  configFile: string | undefined;
  /** Wraps each try of a command. The command calls `onStarted` once the CLI has opened its backend. */
  around?: <T>(command: (onStarted: () => void) => Promise<T>) => Promise<T>;
}

export interface PreviewOptions {
  program?: InlineProgram;
  /** Where to make the pipe that the update plan is read from. The plan has the secrets that the events mask. */
  updatePlanFile?: string;
  /** The URNs for `--target`. The engine assumes that all other resources stay as they are. */
  only?: readonly string[];
  /** Called as each resource's step has been planned. */
  onPlanned?: (urn: string) => void;
}

export interface EnginePreview {
  log: EngineLog;
  updatePlan: Json | undefined;
}

/**
 * The settings for the second try after a provider has crashed. With one call at a time, the first resource to fail is
 * the one that caused the crash. Pulumi's Terraform bridge passes on a provider's output only if logging is on.
 */
const AFTER_CRASH = { flags: ["--parallel=1"], env: { TF_LOG_PROVIDER: "ERROR", TF_LOG_PATH: undefined } };

/** These flags make a preview print each resource's whole record. */
const PRINT_RECORDS = ["--json", "--show-sames"];

/** The most that one command's `--target` flags may take, which is well within the limits of Linux and macOS. */
const MAX_TARGET_CHARACTERS = 100_000;

const PACK_HINT =
  "A policy pack that your organization requires could not be run, so it has judged nothing. Get `pulumi preview` to work on this machine, and run again.";

/** A refresh or a preview, as a call of the Automation API. */
interface EngineCall {
  flags: readonly string[];
  run(stack: Stack, onEvent: (event: EngineEvent) => void): Promise<{ stdout: string }>;
  onEvent?(event: EngineEvent): void;
}

/** Refreshes and previews through the Automation API. These two are all that the tool ever asks of the engine. */
export class Engine {
  constructor(
    private readonly pulumi: PulumiCli,
    private readonly target: EngineTarget,
  ) {}

  /** Refreshes the given resources, or all of them for `undefined`. `onRead` is called as each one finishes. */
  async refresh(
    urns: readonly string[] | undefined,
    runProgram: boolean,
    onRead: (urn: string) => void,
  ): Promise<EngineLog[]> {
    const logs: EngineLog[] = [];
    const batches = urns ? batchesOf(urns) : [undefined];
    for (const target of batches) {
      // Older CLIs reject `--run-program` even when it is false.
      const options = { target, color: "never", showSecrets: false, ...(runProgram && { runProgram }) } as const;
      const log = await this.#runWithRetries({
        flags: [],
        run: (stack, onEvent) => stack.refresh({ ...options, onEvent }),
        onEvent: ({ resOutputsEvent }) => {
          if (resOutputsEvent) onRead(resOutputsEvent.metadata.urn);
        },
      });
      logs.push(log);
    }
    return logs;
  }

  async preview(options: PreviewOptions, printFlags = PRINT_RECORDS): Promise<EnginePreview> {
    const { program, updatePlanFile, only, onPlanned } = options;
    // A preview cannot be split into batches. With too many targets, all resources are previewed, and the values that
    // were unknown without targets simply stay unknown.
    const target = only && batchesOf(only).length === 1 ? [...only] : undefined;
    let planText = "";
    const collectPlan = (line: string): void => {
      planText += line;
    };
    const log = await this.#runWithRetries({
      // The flag overrides `options.refresh: always`, which would mix a refresh's steps into the preview's.
      flags: ["--refresh=false", ...printFlags],
      run: (stack, onEvent) => {
        planText = "";
        const preview = (): Promise<{ stdout: string }> =>
          stack.preview({ program, target, plan: updatePlanFile, color: "never", onEvent });
        if (!updatePlanFile) return preview();
        // The plan must not reach the disk, because a secret that a provider has unwrapped is in it in clear.
        return throughPipe(this.pulumi.processes, updatePlanFile, collectPlan, preview);
      },
      onEvent: ({ resourcePreEvent }) => {
        if (resourcePreEvent) onPlanned?.(resourcePreEvent.metadata.urn);
      },
    });
    const hasError = (pattern: RegExp): boolean => log.errors.some(({ message }) => pattern.test(message));
    // A program's state migrations refuse to run while an update plan is saved.
    if (updatePlanFile && hasError(/while generating an update plan/)) {
      return this.preview({ ...options, updatePlanFile: undefined }, printFlags);
    }
    // The CLI panics when it is to print a record whose `replacementTrigger` is secret.
    if (printFlags.length > 0 && hasError(/attempt to encrypt value/)) return this.preview(options, []);
    if (log.errors.length === 0 && !log.complete) {
      throw new UpgradeError(
        "command-failed",
        "The preview ended without its summary or lost events, so it cannot be trusted.",
      );
    }
    const updatePlan = parseJson(planText);
    return { log: withPlannedStackOutputs(log, updatePlan), updatePlan };
  }

  /** A failure of the provider or the program is returned in the log, and not thrown. */
  #runWithRetries(call: EngineCall): Promise<EngineLog> {
    const { around } = this.target;
    let hasCrashed = false;
    const attempt = async (onStarted?: () => void): Promise<EngineLog> => {
      const log = await this.#runOnce(call, hasCrashed ? AFTER_CRASH : undefined, onStarted);
      throwIfMachineFailed(log);
      const [firstError] = log.errors;
      if (!firstError) return log;
      if (firstError.crashed && !hasCrashed) {
        hasCrashed = true;
        throw new TransientError("The provider crashed.");
      }
      if (!firstError.crashed && log.errors.every(mayPass)) throw new TransientError(firstError.message);
      if (isPolicyPackFailure(firstError)) throw new UpgradeError("command-failed", firstError.message, PACK_HINT);
      return log;
    };
    return this.pulumi.retry(
      () => (around ? around(attempt) : attempt()),
      (error) => error instanceof TransientError,
    );
  }

  async #runOnce(call: EngineCall, afterCrash?: typeof AFTER_CRASH, onStarted?: () => void): Promise<EngineLog> {
    const { pulumi } = this;
    const { place, name, configFile } = this.target;
    const events: EngineEvent[] = [];
    const record = (event: EngineEvent): void => {
      events.push(event);
      if (event.preludeEvent) onStarted?.();
      call.onEvent?.(event);
    };
    // When the workspace relays the events, the SDK still reports the summary, which must not be recorded twice.
    let isRelayed = false;
    const onRelayed = (event: EngineEvent): void => {
      isRelayed = true;
      record(event);
    };
    const onSdkEvent = (event: EngineEvent): void => {
      if (!isRelayed) record(event);
    };

    const env = { ...place.env, ...afterCrash?.env };
    const flags = [...configFileFlag(configFile), ...call.flags, ...(afterCrash?.flags ?? [])];
    const workspace = await openWorkspace(pulumi, { ...place, env }, onRelayed);
    const stack = await openStack(workspace, name, flags, pulumi.stackClass);
    const { stdout, failure } = await outputOf(call.run(stack, onSdkEvent));

    const log = withRecordFields(readEngineLog(events, failure), parseJson(stdout));
    const errors = log.errors.map((error) => ({ ...error, message: pulumi.redact(error.message) }));
    return { ...log, errors };
  }
}

/** The output of a command, even of one that failed. A command that was killed still rejects. */
async function outputOf(command: Promise<{ stdout: string }>): Promise<{ stdout: string; failure?: string }> {
  try {
    const { stdout } = await command;
    return { stdout };
  } catch (error) {
    if (!(error instanceof CommandError) || error.wasKilled) throw error;
    return { stdout: error.output.stdout, failure: error.complaint };
  }
}

/** A policy's message is its author's own text, which may well be about rate limits. */
function mayPass(error: EngineError): boolean {
  return !error.isPolicyViolation && isTransient(error);
}

/** A full disk, a lack of memory or a killed process is no fault of the upgrade, so it is not reported as an anomaly. */
function throwIfMachineFailed({ errors }: EngineLog): void {
  const diskFull = errors.find(isDiskFull);
  if (diskFull) throw new UpgradeError("system", diskFull.message);
  const [firstError] = errors;
  if (!firstError) return;
  if (isProgramOutOfMemory(firstError)) {
    throw new UpgradeError("command-failed", "The program ran out of memory.", NODE_MEMORY_HINT);
  }
  if (isProgramKilled(firstError) || hasHostEndedAtStart(firstError)) {
    throw new UpgradeError("command-failed", firstError.message, KILLED_HINT);
  }
}

/** A fault that may pass. After the last retry it fails the run, and is not an anomaly of the upgrade. */
class TransientError extends UpgradeError {
  constructor(message: string) {
    super("command-failed", message, "This looks like a passing fault. Try again later.");
  }
}

function batchesOf(urns: readonly string[]): string[][] {
  const batches: string[][] = [];
  let room = 0;
  for (const urn of urns) {
    const size = "--target ".length + urn.length;
    if (size > room) {
      batches.push([]);
      room = MAX_TARGET_CHARACTERS;
    }
    batches.at(-1)?.push(urn);
    room -= size;
  }
  return batches;
}
