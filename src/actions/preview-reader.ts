import { messageOf, UpgradeError, unlessInterrupted } from "../core/errors.js";
import type { EngineLog } from "../core/gate/engine-log.js";
import { hiddenIn } from "../core/gate/hidden.js";
import type { Observed } from "../core/gate/observations.js";
import { urnsPlannedDifferently, withChangedOutputs } from "../core/gate/reader-changes.js";
import type { ProjectOptions } from "../core/options.js";
import type { ValueChange } from "../core/report.js";
import { fullNameOf } from "../core/state/stack-references.js";
import { firstLine } from "../core/text.js";
import type { Program } from "../project/program.js";
import type { ExportedStack } from "../pulumi/backend.js";
import type { OutputEditor } from "../pulumi/scratch/referenced-stacks.js";
import { deployedCommits } from "../upgrade/prepare/deployed-commits.js";
import { Copies } from "../upgrade/rehearse/copies.js";
import { ScratchStack } from "../upgrade/rehearse/scratch-stack.js";
import { type OpenProject, withProject } from "./open-project.js";

export interface ChangedOutputs {
  /** The stack whose outputs change, as `org/project/stack`. */
  fullName: string;
  changes: readonly ValueChange[];
}

/**
 * Previews a stack on copies, once with another stack's outputs as they are and once as they would be. The result has
 * the URNs of what would change for that reason alone.
 */
export function previewReader(
  options: ProjectOptions,
  reader: string,
  changed: ChangedOutputs,
): Promise<Observed<string[]>> {
  const comparing = withProject(options, {}, (opened) => {
    const label = `Preview ${opened.program.project.name}/${reader} against the new outputs`;
    return opened.events.task({ name: "preview", label }, () => compare(opened, options, reader, changed));
  });
  return comparing.then(
    (value) => ({ value }),
    unlessInterrupted((error) => ({ missing: firstLine(messageOf(error)) })),
  );
}

async function compare(
  opened: OpenProject,
  options: ProjectOptions,
  reader: string,
  { fullName, changes }: ChangedOutputs,
): Promise<string[]> {
  const { program, backend, scratch, events } = opened;
  const stack = await backend.export(reader);
  const copies = new Copies(program, options, scratch, events);
  let copy = await copies.installed([]);
  let today = await previewOn(opened, stack, copy);
  if (today.errors.length > 0) {
    // The reader's program may be ahead of its state too, and unable to run on it until its own upgrade.
    const [deployed] = await deployedCommits(program, scratch, stack, []);
    if (deployed) copy = await copies.installed([], deployed.id);
    if (deployed) today = await previewOn(opened, stack, copy);
  }
  const [error] = today.errors;
  if (error) throw unchecked(`Its preview fails: ${opened.redact(error.message)}`);
  if (hiddenIn(today).length > 0) throw unchecked("Its own pending changes hide values from the preview.");

  let wasEdited = false;
  const withNewOutputs = await previewOn(opened, stack, copy, (name, outputs) => {
    if (fullNameOf(name, program.project.name) !== fullName) return outputs;
    const edited = withChangedOutputs(outputs, changes);
    wasEdited = edited !== undefined;
    return edited ?? outputs;
  });
  if (!wasEdited) throw unchecked("The preview could not be given the new outputs.");
  const [newError] = withNewOutputs.errors;
  if (newError) throw unchecked(`With the new outputs, its preview fails: ${opened.redact(newError.message)}`);
  return urnsPlannedDifferently(today, withNewOutputs);
}

function previewOn(
  { backend, scratch }: OpenProject,
  stack: ExportedStack,
  copy: Program,
  editOutputs?: OutputEditor,
): Promise<EngineLog> {
  return ScratchStack.use(backend, scratch, { stack, copy, editOutputs }, (on) => on.preview(stack.state, copy));
}

function unchecked(why: string): UpgradeError {
  return new UpgradeError("command-failed", why);
}
