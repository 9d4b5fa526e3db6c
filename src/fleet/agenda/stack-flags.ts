import * as z from "zod";
import { withProject } from "../../actions/open-project.js";
import { usageError } from "../../core/errors.js";
import { own } from "../../core/json.js";
import { resolveRef } from "../../project/git.js";
import type { FleetFile } from "../config/fleet-file.js";
import { type Fleet, optionsForProject } from "../config/open-fleet.js";
import { matches, variablesOf } from "../config/selection.js";
import { type ProjectFacts, stackId } from "../inventory/inventory.js";

export const stackFlagsSchema = z.object({
  baseline: z.string().optional(),
  rewrite: z.boolean().optional(),
  acceptDrift: z.boolean().optional(),
  runProgram: z.boolean().optional(),
  previewInPlace: z.boolean().optional(),
  from: z.array(z.string()).readonly().optional(),
  via: z.array(z.string()).readonly().optional(),
  forget: z.array(z.string()).readonly().optional(),
});

/** The options of a single upgrade that get a stack through. A rollout remembers them for each stack. */
export type StackFlags = z.output<typeof stackFlagsSchema>;

/** By stack id. */
export type FlagsByStack = Readonly<Record<string, StackFlags>>;

export interface GivenFlags extends StackFlags {
  /** Patterns of the stacks that the flags are for. By default, they are for all. */
  forStacks?: readonly string[];
}

/** The flags among other options, without those that are not set. */
export function flagsIn(options: StackFlags): StackFlags {
  const entries = Object.entries(stackFlagsSchema.parse(options));
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
}

/** Stacks can share a run only if this is the same. Their URNs to forget may differ, since a URN names its stack. */
export function runKey(file: FleetFile, project: string, stack: string, flags: StackFlags = {}): string {
  const sharedFlags = flagsIn({ ...flags, forget: undefined });
  return JSON.stringify([variablesOf(file, project, stack), sharedFlags]);
}

/** Adds the flags of this pass to those that the rollout has. `dueIds` are the stacks that still need a run. */
export async function withGivenFlags(
  fleet: Fleet,
  projects: readonly ProjectFacts[],
  { remembered = {}, dueIds }: { remembered?: FlagsByStack; dueIds: ReadonlySet<string> },
  given: GivenFlags,
): Promise<FlagsByStack> {
  const { forStacks = ["*"] } = given;
  const { forget = [], ...otherFlags } = flagsIn(given);
  requireMatches(projects, given);

  const flagsByStack: Record<string, StackFlags> = {};
  for (const facts of projects) {
    let baseline: string | undefined;
    for (const { name, soughtUrns = [] } of facts.stacks) {
      const id = stackId(facts.folder, name);
      const flags = { ...own(remembered, id) };
      if (dueIds.has(id) && matches(forStacks, facts.project, name)) {
        baseline ??= given.baseline && (await commitOf(fleet, facts, given.baseline));
        Object.assign(flags, otherFlags, baseline && { baseline }, { forget: [...(flags.forget ?? []), ...forget] });
      }
      // A run refuses to forget a resource that its state lacks, and someone may have removed one since.
      const held = soughtUrns.filter((urn) => flags.forget?.includes(urn));
      const kept = flagsIn({ ...flags, forget: held.length > 0 ? held : undefined });
      if (Object.keys(kept).length > 0) flagsByStack[id] = kept;
    }
  }
  return flagsByStack;
}

/** A mistyped pattern or URN must not be remembered as if it did something. */
function requireMatches(projects: readonly ProjectFacts[], { forStacks, forget = [] }: GivenFlags): void {
  const stacksFor = (patterns: readonly string[]): ProjectFacts["stacks"] =>
    projects.flatMap(({ project, stacks }) => stacks.filter(({ name }) => matches(patterns, project, name)));
  const idlePattern = forStacks?.find((pattern) => stacksFor([pattern]).length === 0);
  if (idlePattern) throw usageError(`--for ${idlePattern} matches no stack of the fleet.`, "Write PROJECT/STACK.");
  if (forget.length === 0) return;

  const held = stacksFor(forStacks ?? ["*"]).flatMap(({ soughtUrns = [] }) => soughtUrns);
  const unknown = forget.find((urn) => !held.includes(urn));
  if (unknown) throw usageError(`--forget: none of these stacks has a resource ${unknown}`);
}

/** A ref such as `HEAD~1` would name another commit by the next pass. */
async function commitOf(fleet: Fleet, project: ProjectFacts, ref: string): Promise<string> {
  return withProject(await optionsForProject(fleet, project), {}, ({ program }) => resolveRef(program.checkout, ref));
}

/** The flags as they are written on a command line, apart from `--forget`, whose URNs each belong to one stack. */
export function wordsOfFlags(flags: StackFlags): string[] {
  const words: string[] = [];
  for (const [name, value] of Object.entries(flagsIn({ ...flags, forget: undefined }))) {
    const flag = name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
    if (typeof value === "boolean") words.push(value ? `--${flag}` : `--no-${flag}`);
    else words.push(...[value].flat().map((each) => `--${flag}=${each}`));
  }
  return words;
}
