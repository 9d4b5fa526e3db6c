import { type Anomaly, type Notice, nameStack, type StackReport, type Target } from "../../core/report.js";
import { parseStackName } from "../../core/state/stack-references.js";
import { type Fleet, locationOfProject } from "../config/open-fleet.js";

/** The user writes their own reason in its place. */
const REASON = "REASON";

/**
 * The flags that would get a stack through, and none if some anomaly has no such flag. `runNotices` are those of the
 * stack's run, which say whether `--rewrite` would edit anything.
 */
export function flagsToUnblock({ anomalies }: StackReport, runNotices: readonly Notice[]): string[] {
  if (anomalies.length === 0) return [];
  // An edit can remove an anomaly, where the other flags only accept it.
  if (runNotices.some(({ kind }) => kind === "rewrite")) return ["--rewrite"];
  const flags = anomalies.map(flagFor);
  if (flags.some((words) => words.length === 0)) return [];
  return [...new Map(flags.map((words) => [words.join(" "), words])).values()].flat();
}

function flagFor({ kind, urn, allowance }: Anomaly): string[] {
  if (kind === "drift") return ["--accept-drift"];
  if (kind === "removed-type" && urn) return ["--forget", urn];
  return allowance ? ["--allow", REASON] : [];
}

/** How to go on with a stack that has anomalies. */
export interface Unblocking {
  /** False if no flag helps. The command then rehearses the stack alone, to try an edit or find a better release. */
  unblocks: boolean;
  /** The flags of the command, without those that say where things are. */
  words: string[];
  /** The whole command line, for whoever reads the report. */
  command: string;
}

interface BlockedStack extends Pick<StackReport, "project" | "name"> {
  folder: string;
}

export function unblockingOf(
  fleet: Fleet,
  stack: BlockedStack,
  { flags, flagsToRepeat, targets }: { flags: readonly string[]; flagsToRepeat: readonly string[]; targets: Target[] },
): Unblocking {
  if (flags.length === 0) {
    const words = ["--dry-run", "--bisect"];
    const location = { ...locationOfProject(fleet, stack, stack.name), plans: fleet.options.plans };
    return { unblocks: false, words, command: fleet.commands.with(location).upgrade([stack.name], targets, ...words) };
  }
  // The project's stacks share its source, so an edit to that is for all of them.
  const name = flags.includes("--rewrite") ? "*" : parseStackName(stack.name).stack;
  const pattern = nameStack({ project: stack.project, name });
  const words = [...flagsToRepeat, "--for", pattern, ...flags];
  // Even a dry run asks before it saves allowances.
  if (flags.includes("--allow") && !words.includes("--yes")) words.push("--yes");
  return { unblocks: true, words, command: fleet.commands.fleet("upgrade", ...words) };
}
