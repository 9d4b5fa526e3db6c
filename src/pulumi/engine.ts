import type { Stack } from "@pulumi/pulumi/automation/index.js";
import { isDiskFull, isTransient, KILLED_HINT, UpgradeError } from "../core/errors.js";
import { isProgramKilled } from "../core/gate/engine-errors.js";
import { type EngineEvent, type EngineLog, readEngineLog, withRecordFields } from "../core/gate/engine-log.js";
import { withPlannedStackOutputs } from "../core/gate/update-plan.js";
import { type Json, parseJson } from "../core/json.js";
import { throughPipe } from "../system/named-pipe.js";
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
  /** A path for the pipe that the update plan is read through. It has the secrets that events mask. */
  updatePlanFile?: string;
  /** The engine takes all other resources to stay as they are. */
  only?: readonly string[];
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

/** With these, a preview prints each resource's whole record. */
const PRINT_RECORDS = ["--json", "--show-sames"];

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
      // Older CLIs reject the flag even when it is false.
      const options = { target, color: "never", showSecrets: false, ...(runProgram && { runProgram }) } as const;
      const log = await this.#observe(
        [],
        (stack, onEvent) => stack.refresh({ ...options, onEvent }),
        ({ resOutputsEvent }) => resOutputsEvent && onRead(resOutputsEvent.metadata.urn),
      );
      logs.push(log);
    }
    return logs;
  }

  async preview(options: PreviewOptions, printing = PRINT_RECORDS): Promise<Previewed> {
    const { program, updatePlanFile, only } = options;
    // A preview cannot be made in batches. With too many targets it is a whole one, which hides no less than before.
    const target = only && batchesOf(only).length === 1 ? [...only] : undefined;
    let planText = "";
    // The flag overrides `options.refresh: always`, which would mix a refresh's steps into the preview's.
    const log = await this.#observe(["--refresh=false", ...printing], (stack, onEvent) => {
      const run = (): Promise<{ stdout: string }> =>
        stack.preview({ program, target, plan: updatePlanFile, color: "never", onEvent });
      const collect = (line: string): void => {
        planText += line;
      };
      planText = "";
      // A secret that a provider has unwrapped lies in the plan in clear.
      return updatePlanFile ? throughPipe(this.pulumi.processes, updatePlanFile, collect, run) : run();
    });
    const hasSaid = (words: RegExp): boolean => log.errors.some(({ message }) => words.test(message));
    // A program's state migrations refuse to run while an update plan is saved.
    if (updatePlanFile && hasSaid(/while generating an update plan/))
      return this.preview({ ...options, updatePlanFile: undefined }, printing);
    // The CLI panics when it is to print a record whose `replacementTrigger` is secret.
    if (printing.length > 0 && hasSaid(/attempt to encrypt value/)) return this.preview(options, []);
    if (log.errors.length === 0 && !log.complete) {
      throw new UpgradeError(
        "command-failed",
        "The preview ended without its summary or lost events, so it cannot be trusted.",
      );
    }
    const updatePlan = parseJson(planText);
    return { log: withPlannedStackOutputs(log, updatePlan), updatePlan };
  }

  /** A failure of the provider or the program is a result here, not an exception. */
  async #observe(
    flags: readonly string[],
    operation: (stack: Stack, onEvent: (event: EngineEvent) => void) => Promise<{ stdout: string }>,
    onEvent?: (event: EngineEvent) => void,
  ): Promise<EngineLog> {
    const { pulumi } = this;
    const { place, name, configFile, around } = this.target;
    const { redactor, retry } = pulumi.processes;
    let afterCrash: typeof AFTER_CRASH | undefined;
    const attempt = async (onStarted?: () => void): Promise<EngineLog> => {
      const events: EngineEvent[] = [];
      const record = (event: EngineEvent): void => {
        events.push(event);
        if (event.preludeEvent) onStarted?.();
        onEvent?.(event);
      };
      let isRelayed = false;
      const workspace = await openWorkspace(
        pulumi,
        { ...place, env: { ...place.env, ...afterCrash?.env } },
        (event) => {
          isRelayed = true;
          record(event);
        },
      );
      const all = [...configFileFlag(configFile), ...flags, ...(afterCrash?.flags ?? [])];
      const stack = await openStack(workspace, name, all, pulumi.options.stackClass);
      const { stdout, failure } = await operation(stack, (event) => isRelayed || record(event)).then(
        ({ stdout }) => ({ stdout, failure: undefined }),
        (error) => {
          if (!(error instanceof CommandError) || error.wasKilled) throw error;
          return { stdout: error.output.stdout, failure: error.complaint };
        },
      );
      const log = withRecordFields(readEngineLog(events, failure), parseJson(stdout));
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
