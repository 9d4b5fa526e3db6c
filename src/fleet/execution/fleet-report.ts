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
import type { AgendaRun, Hold, Outcome } from "../agenda/agenda.js";
import type { Entry } from "../agenda/build-agenda.js";
import type { Pass } from "../agenda/pass.js";
import { RolloutStore } from "../agenda/rollout.js";
import type { Fleet } from "../config/open-fleet.js";
import { withHoldDescribed } from "./holds.js";

export interface FleetStackReport extends StackReport, Omit<Entry, "outcome">, Pick<Outcome, "postponed" | "hold"> {
  /** Present once a backup has been saved. */
  run?: Report["run"];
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
  stacks: (StackReport & Pick<Report, "run">)[];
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

/** Lists every stack once. A run's own account of a stack goes before the dispatcher's. */
export function fleetReport(
  { file, commands }: Pick<Fleet, "file" | "commands">,
  { rollout, dryRun, entries, agenda, notices, files: earlierFiles = [], uncommitted }: Pass,
  ended: { outcomes: ReadonlyMap<string, Outcome>; results: readonly RunResult[]; error?: Failure },
): FleetReport {
  const { outcomes, results } = ended;
  // State that is ahead of the repository must not pass as a success.
  const error = ended.error ?? uncommitted ?? results.find((result) => result.uncommitted)?.uncommitted;
  const accounts = new Map(
    results.flatMap(({ run, stacks }) => run.stacks.map(({ id }, index) => [id, stacks[index]])),
  );
  const stacks = entries.map(({ outcome, ...entry }): FleetStackReport => {
    const account = accounts.get(entry.id) ?? outcome ?? outcomes.get(entry.id);
    return withHoldDescribed({ ...stackReport(entry.project, entry.name, "failed"), ...account, ...entry }, commands);
  });

  const files = [...new Set([...earlierFiles, ...results.flatMap((result) => result.files)])].sort();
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

/** In a dry run, each wave's run of a project has the same edits. */
function rewriteOf(results: readonly RunResult[]): Pick<Report, "rewrite"> {
  const all = distinctBy(
    results.flatMap(({ rewrite }) => rewrite ?? []),
    (each) => JSON.stringify(each),
  );
  const whole = { diff: all.map(({ diff }) => diff).join(""), remaining: all.flatMap(({ remaining }) => remaining) };
  return all.length > 0 ? { rewrite: whole } : {};
}

/** A run cannot know whether a later one takes a stack along, so it speaks only of those outside the fleet. */
function noticesOf(results: readonly RunResult[], stacks: readonly FleetStackReport[]): Notice[] {
  const projects = new Map<string, FleetStackReport[]>();
  for (const stack of stacks) addTo(projects, stack.folder, stack);
  const isOnListed = (folder: string, { stack }: Notice): boolean =>
    (projects.get(folder) ?? []).some(({ name }) => name === stack);
  const ofRuns = results.flatMap(({ run: { folder, project }, notices }) =>
    notices
      .filter((notice) => !isOnListed(folder, notice))
      .map((notice) => ({ ...notice, message: `${project}: ${notice.message}` })),
  );
  return [...ofRuns, ...[...projects.values()].flatMap(leftBehind)];
}

function leftBehind(stacks: readonly FleetStackReport[]): Notice[] {
  const moved = stacks.find(({ status }) => status === "upgraded");
  const behind = stacks.filter(({ status }) => !isSuccess(status)).map(({ name }) => name);
  if (!moved || behind.length === 0) return [];
  const message = `${moved.project}: its program has moved on. Do not run \`pulumi up\` on ${behind.join(", ")} before the upgrade.`;
  return [{ kind: "left-behind", message }];
}

/** Records how a pass ended, for the next one. */
export async function concludePass(
  fleet: Fleet,
  { rollout, dryRun }: Pass,
  { stacks, error }: FleetReport,
): Promise<void> {
  if (dryRun) return;
  const isOpen = error !== undefined || stacks.some(({ postponed }) => postponed);
  const progress = isOpen ? "open" : stacks.some(({ status }) => isFailure(status)) ? "stuck" : "complete";
  await new RolloutStore(fleet).save({ ...rollout, progress });
}

/** Stacks are named by the ids of their entries. No event holds a secret. */
export type FleetEvent =
  | { type: "listed"; entries: Entry[] }
  | { type: "working"; id: string; label: string }
  | { type: "settled"; id: string; outcome: Outcome }
  | { type: "held"; hold: Hold }
  | { type: "ended" };

export type FleetListener = (event: FleetEvent) => void;
