import type { Stack } from "@pulumi/pulumi/automation/index.js";
import { isDiskFull, isTransient, KILLED_HINT, UpgradeError } from "../core/errors.js";
import { isProgramKilled } from "../core/gate/engine-errors.js";
import { type EngineEvent, type EngineLog, readEngineLog } from "../core/gate/engine-log.js";
import { withPlannedStackOutputs } from "../core/gate/secret-values.js";
import { type Json, parseJson } from "../core/json.js";
import { STACK_TYPE } from "../core/state/state.js";
import { readIfPresent } from "../system/files.js";
import { CommandError } from "../system/processes.js";
import { type InlineProgram, openStack, openWorkspace } from "./automation.js";
import { configFileFlag, type Place, type PulumiCli } from "./cli.js";

/** A stack as seen from one folder. */
export interface EngineTarget {
  place: Place;
  name: string;
  /** A scratch file, since the CLI writes to it unasked. A stack whose config Pulumi Cloud stores takes none. */
  configFile: string | undefined;
  /** Wraps each try of a command. The command calls `onStarted` once the CLI has opened its backend. */
  around?: <T>(command: (onStarted: () => void) => Promise<T>) => Promise<T>;
}

export interface PreviewOptions {
  program?: InlineProgram;
  /** Where to save the update plan, which has the secrets that events mask. */
  updatePlanFile?: string;
  /** Told of each of the program's resources as the preview comes to it, in a log of that step alone. */
  onStep?: (step: EngineLog) => void;
}

export interface Previewed {
  log: EngineLog;
  updatePlan: Json | undefined;
}

/**
 * For the second try after a crash. With one call at a time, the first to fail is the one that caused it. The bridge
 * passes on what a Terraform provider prints only if told to log.
 */
const AFTER_CRASH = { flags: ["--parallel=1"], env: { TF_LOG_PROVIDER: "ERROR", TF_LOG_PATH: undefined } };

/** Well within the command lines of Linux and macOS. */
const MAX_TARGET_CHARACTERS = 100_000;

/** Refreshes and previews through the Automation API. These two are all that the tool ever asks of the engine. */
export class Engine {
  constructor(
    private readonly pulumi: PulumiCli,
    private readonly target: EngineTarget,
  ) {}

  /** Reads the given resources, or all for `undefined`. `onRead` is told of each as it finishes. */
  async refresh(
    urns: readonly string[] | undefined,
    runProgram: boolean,
    onRead: (urn: string) => void,
  ): Promise<EngineLog[]> {
    const logs: EngineLog[] = [];
    for (const target of urns ? batchesOf(urns) : [undefined]) {
      const log = await this.#observe([], (stack, record) =>
        stack.refresh({
          target,
          color: "never",
          showSecrets: false,
          // Older CLIs reject the flag even when it is false.
          ...(runProgram && { runProgram }),
          onEvent: (event) => {
            record(event);
            if (event.resOutputsEvent) onRead(event.resOutputsEvent.metadata.urn);
          },
        }),
      );
      logs.push(log);
    }
    return logs;
  }

  async preview({ program, updatePlanFile, onStep }: PreviewOptions): Promise<Previewed> {
    // The flag overrides `options.refresh: always`, which would mix a refresh's steps into the preview's.
    const log = await this.#observe(["--refresh=false"], (stack, record) =>
      stack.preview({
        program,
        plan: updatePlanFile,
        color: "never",
        onEvent: (event) => {
          record(event);
          if (event.resourcePreEvent && event.resourcePreEvent.metadata.type !== STACK_TYPE)
            onStep?.(readEngineLog([event]));
        },
      }),
    );
    // A program's state migrations refuse to run while an update plan is saved.
    if (updatePlanFile && log.errors.some(({ message }) => /while generating an update plan/.test(message)))
      return this.preview({ program, onStep });
    if (log.errors.length === 0 && !log.complete) {
      throw new UpgradeError(
        "command-failed",
        "The preview ended without its summary or lost events, so it cannot be trusted.",
      );
    }
    const updatePlan = updatePlanFile ? parseJson((await readIfPresent(updatePlanFile)) ?? "") : undefined;
    return { log: withPlannedStackOutputs(log, updatePlan), updatePlan };
  }

  /** A failure of the provider or the program is a result here, not an exception. */
  async #observe(
    flags: readonly string[],
    operation: (stack: Stack, onEvent: (event: EngineEvent) => void) => Promise<unknown>,
  ): Promise<EngineLog> {
    const { pulumi } = this;
    const { place, name, configFile, around } = this.target;
    const { redactor, retry } = pulumi.processes;
    let afterCrash: typeof AFTER_CRASH | undefined;
    const attempt = async (onStarted?: () => void): Promise<EngineLog> => {
      const streamed: EngineEvent[] = [];
      let logged: EngineEvent[] | undefined;
      const workspace = await openWorkspace(
        pulumi,
        { ...place, env: { ...place.env, ...afterCrash?.env } },
        (events) => {
          logged = events;
        },
      );
      const all = [...configFileFlag(configFile), ...flags, ...(afterCrash?.flags ?? [])];
      const stack = await openStack(workspace, name, all, pulumi.options.stackClass);
      const record = (event: EngineEvent): void => {
        streamed.push(event);
        if (event.preludeEvent) onStarted?.();
      };
      const failure = await operation(stack, record).then(
        () => undefined,
        (error) => (error instanceof CommandError && !error.wasKilled ? error.complaint : Promise.reject(error)),
      );
      const log = readEngineLog(logged ?? streamed, failure);
      const errors = log.errors.map((error) => ({ ...error, message: redactor.redact(error.message) }));
      const [first] = errors;
      // The machine's troubles are no finding about the upgrade.
      const noRoom = errors.find(isDiskFull);
      if (noRoom) throw new UpgradeError("system", noRoom.message);
      if (first && isProgramKilled(first)) throw new UpgradeError("command-failed", first.message, KILLED_HINT);
      if (first?.crashed && !afterCrash) {
        afterCrash = AFTER_CRASH;
        throw new TransientError("The provider crashed.");
      }
      if (first && !first.crashed && errors.every(isTransient)) throw new TransientError(first.message);
      return { ...log, errors };
    };
    return retry(
      () => (around ? around(attempt) : attempt()),
      (error) => error instanceof TransientError,
    );
  }
}

/** Once the retries are spent, it fails the run: it says nothing about the upgrade. */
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
