import type { Anomaly, SourceSite } from "../report.js";
import { atMost, mentions } from "../text.js";
import { adviseOnChange } from "./change-advice.js";
import type { Circumstances } from "./circumstances.js";

const MAX_EDITS = 10;

/** Replaces an anomaly's general hint with one that names the cause and the cure, where those can be told. */
export function advise(anomaly: Anomaly, circumstances: Circumstances): Anomaly {
  if (anomaly.provider !== circumstances.provider) return anomaly;
  if (anomaly.kind === "error") return { ...anomaly, hint: adviceForError(anomaly, circumstances) };
  if (anomaly.kind === "update" || anomaly.kind === "replace") return adviseOnChange(anomaly, circumstances);
  return anomaly;
}

export function describeSite({ file, line, reason, advice }: SourceSite): string {
  return `${file}:${line}: ${reason} ${advice}`;
}

/** Lists the edits whose property or type the errors name. */
function adviceForError({ hint, cause }: Anomaly, { provider, to, errors, sites, settings }: Circumstances): string {
  const isNamed = ({ subject }: { subject?: string }): boolean =>
    subject !== undefined && errors.some(({ message }) => mentions(message, subject));
  const inSource = sites.filter(isNamed).map(describeSite);
  const inConfig = settings.filter(isNamed).map(({ reason, advice }) => `${reason} ${advice}`);
  const edits = atMost(MAX_EDITS, [...new Set([...inSource, ...inConfig])], "edit");
  if (edits.length === 0) {
    return cause === "program" && sites.length > 0 ? `${hint} The notices list the edits.` : hint;
  }

  const whatToEdit = inSource.length > 0 ? "the program" : "the stack's config";
  if (cause === "state") {
    return [hint, `${provider} ${to} also needs these edits to ${whatToEdit}:`, ...edits].join("\n");
  }
  return [`Edit ${whatToEdit} for ${provider} ${to}, and run again:`, ...edits].join("\n");
}
