import { previewReader } from "../../actions/preview-reader.js";
import { isKnownChange } from "../../core/gate/reader-changes.js";
import { type Anomaly, nameStack, type StackReport } from "../../core/report.js";
import { fullNameOf } from "../../core/state/stack-references.js";
import { parseUrn } from "../../core/state/urn.js";
import { atMost } from "../../core/text.js";
import type { FleetEntry } from "../agenda/build-agenda.js";
import { type Fleet, optionsForProject } from "../config/open-fleet.js";

const MAX_NAMED = 5;

export interface ReadersVerdict {
  /** No stack of the fleet would change with the new outputs. */
  isHarmless: boolean;
  /** Who reads the outputs, and what each would do. */
  explanation: string;
}

export function isOutputChange({ kind }: Anomaly): boolean {
  return kind === "output";
}

/** Finds out whether a stack's changed outputs would change any of the stacks that read them. */
export async function judgeReaders(
  fleet: Fleet,
  entries: readonly FleetEntry[],
  changing: FleetEntry,
  { anomalies, status }: StackReport,
): Promise<ReadersVerdict> {
  const readers = entries.filter(({ id }) => changing.readers?.includes(id));
  const readBy = `This stack is referenced by ${namesOf(readers) || "no stack of the fleet"}.`;
  // Another anomaly may be what changes the outputs, and its cure would make the previews needless.
  if (status !== "blocked" || !anomalies.every(isOutputChange)) return { isHarmless: false, explanation: readBy };

  const unreadable = entries.filter(({ isUnreadable }) => isUnreadable);
  if (unreadable.length > 0) {
    return { isHarmless: false, explanation: `${readBy} ${namesOf(unreadable)} could not be read, and may do so too.` };
  }
  if (readers.length === 0) return { isHarmless: true, explanation: readBy };
  const changes = anomalies.flatMap(({ values = [] }) => values);
  if (changes.length === 0 || !changes.every(isKnownChange)) {
    return { isHarmless: false, explanation: `${readBy} A secret or unknown value cannot be tried on a reader.` };
  }

  const fullName = changing.fullName ?? fullNameOf(changing.name, changing.project);
  const objections: string[] = [];
  for (const reader of readers) {
    const options = await optionsForProject(fleet, reader, reader.name);
    const { value: urns, missing } = await previewReader(options, reader.fullName ?? reader.name, {
      fullName,
      changes,
    });
    if (!urns) objections.push(`${nameStack(reader)} could not be checked. ${missing}`);
    else if (urns.length > 0) objections.push(`${nameStack(reader)} would change ${resourceNames(urns)}.`);
  }
  const isHarmless = objections.length === 0;
  const outcome = isHarmless ? "A preview with the new outputs shows no change there." : objections.join(" ");
  return { isHarmless, explanation: `${readBy} ${outcome}` };
}

function namesOf(entries: readonly FleetEntry[]): string {
  return atMost(MAX_NAMED, entries.map(nameStack), "stack").join(", ");
}

function resourceNames(urns: readonly string[]): string {
  const names = urns.map((urn) => parseUrn(urn).name);
  return atMost(MAX_NAMED, names, "resource").join(", ");
}
