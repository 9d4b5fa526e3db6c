import { addTo, distinctBy } from "../../core/collections.js";
import type { Failure } from "../../core/errors.js";
import {
  isFailure,
  isSuccess,
  type Notice,
  type Report,
  type RewriteReport,
  reportOf,
  type StackReport,
  stackReport,
} from "../../core/report.js";
import type { AgendaRun, Hold, StackOutcome } from "../agenda/agenda.js";
import type { FleetEntry } from "../agenda/build-agenda.js";
import type { Pass } from "../agenda/pass.js";
import { type Rollout, RolloutStore } from "../agenda/rollout.js";
import type { Fleet } from "../config/open-fleet.js";
import { withHoldDescribed } from "./holds.js";
import { flagsToUnblock, type Unblocking, unblockingOf } from "./unblock.js";

export interface FleetStackReport
  extends StackReport,
    Omit<FleetEntry, "outcome" | "isUnreadable">,
    Pick<StackOutcome, "postponed" | "hold"> {
  /** Present once a backup has been saved. */
  run?: Report["run"];
  proposal?: Report["proposal"];
  /** Present if the stack has anomalies. */
  unblocking?: Unblocking;
}

export interface FleetReport extends Report {
  stacks: FleetStackReport[];
  /** Absent if the fleet could not be read. */
  fleet?: { name: string; rollout?: string; dryRun: boolean; waves: string[] };
}

/** A run as it was dispatched, and what came of it. */
export interface RunResult {
  run: AgendaRun;
  /** One for each of the run's stacks. */
  stacks: (StackReport & Pick<Report, "run" | "proposal">)[];
  notices: Notice[];
  /** Relative to the fleet's root. */
  files: string[];
  rewrite?: RewriteReport;
  /** Why git refused the commit. */
  uncommitted?: Failure;
}

export function failedReport(error: Failure): FleetReport {
  return { ...reportOf([], { error }), stacks: [] };
}

/**
 * Lists every stack once. A stack that was run has that run's report, which says more than the dispatcher's outcome.
 */
export function fleetReport(
  fleet: Fleet,
  pass: Pass,
  ended: { outcomes: ReadonlyMap<string, StackOutcome>; results: readonly RunResult[]; error?: Failure },
): FleetReport {
  const { file, commands } = fleet;
  const { rollout, dryRun, entries, agenda, notices } = pass;
  const { outcomes, results } = ended;
  // A commit that git refused fails the pass, because the state is then ahead of the repository.
  const gitFailure = pass.uncommitted ?? results.find((result) => result.uncommitted)?.uncommitted;
  const error = ended.error ?? gitFailure;
  const runReports = stackReportsById(fleet, pass, results);
  const stacks = entries.map(({ outcome, isUnreadable, ...entry }): FleetStackReport => {
    const defaults = stackReport(entry.project, entry.name, "failed");
    const result = runReports.get(entry.id) ?? outcome ?? outcomes.get(entry.id);
    return withHoldDescribed({ ...defaults, ...result, ...entry }, commands);
  });

  const runFiles = results.flatMap((result) => result.files);
  const files = [...new Set([...(pass.files ?? []), ...runFiles])].sort();
  return {
    ...reportOf(stacks, {
      targets: rollout.targets,
      notices: [...notices, ...noticesOf(results, stacks)],
      files,
      ...rewriteOf(results),
      error,
    }),
    stacks,
    fleet: {
      name: file.name,
      rollout: dryRun ? undefined : rollout.id,
      dryRun,
      waves: agenda.waves.map((wave) => wave.name),
    },
  };
}

function stackReportsById(
  fleet: Fleet,
  { flagsToRepeat = [] }: Pass,
  results: readonly RunResult[],
): Map<string, Partial<FleetStackReport>> {
  const reports = new Map<string, Partial<FleetStackReport>>();
  for (const { run, stacks, notices } of results) {
    for (const [index, { id, name, targets }] of run.stacks.entries()) {
      const stack = stacks[index];
      if (stack) reports.set(id, stack);
      if (!stack?.anomalies.length) continue;
      const flags = flagsToUnblock(stack, notices);
      const unblocking = unblockingOf(fleet, { ...run, name }, { flags, flagsToRepeat, targets });
      reports.set(id, { ...stack, unblocking });
    }
  }
  return reports;
}

/** Joins the runs' rewrites. Duplicates are dropped, because in a dry run each wave repeats its project's edits. */
function rewriteOf(results: readonly RunResult[]): Pick<Report, "rewrite"> {
  const reported = results.flatMap(({ rewrite }) => rewrite ?? []);
  const rewrites = distinctBy(reported, (rewrite) => JSON.stringify(rewrite));
  if (rewrites.length === 0) return {};
  const diff = rewrites.map((rewrite) => rewrite.diff).join("");
  const remaining = rewrites.flatMap((rewrite) => rewrite.remaining);
  return { rewrite: { diff, made: rewrites.flatMap((rewrite) => rewrite.made), remaining } };
}

/**
 * A run warns of the stacks that it leaves on the old version, but cannot know that a later run upgrades them. Its
 * notices about the fleet's own stacks are therefore dropped, and `leftBehind` warns once the pass is over.
 */
function noticesOf(results: readonly RunResult[], stacks: readonly FleetStackReport[]): Notice[] {
  const stacksByFolder = new Map<string, FleetStackReport[]>();
  for (const stack of stacks) addTo(stacksByFolder, stack.folder, stack);

  const runNotices: Notice[] = [];
  for (const { run, notices } of results) {
    const fleetStacks = stacksByFolder.get(run.folder) ?? [];
    for (const notice of notices) {
      if (fleetStacks.some(({ name }) => name === notice.stack)) continue;
      runNotices.push({ ...notice, message: `${run.project}: ${notice.message}` });
    }
  }
  return [...runNotices, ...[...stacksByFolder.values()].flatMap(leftBehind)];
}

function leftBehind(stacks: readonly FleetStackReport[]): Notice[] {
  const moved = stacks.find(({ status }) => status === "upgraded");
  const behind = stacks.filter(({ status }) => !isSuccess(status)).map(({ name }) => name);
  if (!moved || behind.length === 0) return [];
  const message = `${moved.project}: its program has moved on. Do not run \`pulumi up\` on ${behind.join(", ")} before the upgrade.`;
  return [{ kind: "left-behind", message }];
}

/** Records how a pass ended, for the next one. */
export async function concludePass(fleet: Fleet, { rollout, dryRun }: Pass, report: FleetReport): Promise<void> {
  if (dryRun) return;
  const proposed = report.stacks.filter(({ status }) => status === "proposed");
  const awaitingMerge = [...new Set(proposed.map(({ folder }) => folder))];
  await new RolloutStore(fleet).save({ ...rollout, awaitingMerge, progress: progressAfter(report) });
}

function progressAfter({ stacks, error }: FleetReport): Rollout["progress"] {
  if (error !== undefined || stacks.some(({ postponed }) => postponed)) return "open";
  if (stacks.some(({ status }) => isFailure(status) || status === "proposed")) return "stuck";
  return "complete";
}

/** Stacks are named by the ids of their entries. No event holds a secret. */
export type FleetEvent =
  | { type: "listed"; entries: FleetEntry[] }
  | { type: "working"; id: string; label: string }
  | { type: "settled"; id: string; outcome: StackOutcome }
  | { type: "held"; hold: Hold }
  | { type: "ended" };

export type FleetListener = (event: FleetEvent) => void;
