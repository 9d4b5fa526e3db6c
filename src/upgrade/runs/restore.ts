import { join } from "node:path";
import { type Failure, toFailure } from "../../core/errors.js";
import type { Notice } from "../../core/report.js";
import type { Session } from "../session.js";
import type { Journal } from "./journal.js";
import { restoreFiles } from "./restore-files.js";
import { restoreStack, type Surveyed } from "./restore-state.js";

export interface Restored {
  files: string[];
  notices: Notice[];
}

/** Puts states, files and packages back, and verifies each. It can be run again from any point at which it was cut off. */
export async function restore(
  session: Session,
  journal: Journal,
  surveyed: readonly Surveyed[],
  more: { neededBy?: readonly string[]; cutOffStack?: string } = {},
): Promise<Restored> {
  const notices: Notice[] = [];
  const errors: unknown[] = [];
  // What can be put back is, even if something else cannot.
  const attempt = <T>(work: Promise<T>): Promise<T | undefined> => work.catch((error) => void errors.push(error));

  for (const each of surveyed)
    notices.push(
      ...((await attempt(restoreStack(session, journal, each, each.stack.name === more.cutOffStack))) ?? []),
    );
  const files = await attempt(restoreFiles(session, journal, more.neededBy ?? []));
  if (errors.length > 0) {
    journal.trySave();
    throw errors[0];
  }
  journal.finish("rolled-back");
  return { files: files?.restored ?? [], notices: [...notices, ...(files?.notices ?? [])] };
}

/** Says where the backup is, and how to put it back by hand. */
export function restoreFailure(error: unknown, { record, directory }: Journal): Failure {
  const { code, message, hint } = toFailure(error);
  const changed = record.files.filter(({ before, intended, after = intended }) => before !== after);
  const commands = [
    ...record.stacks
      .filter(({ written }) => written)
      .map(({ name, backup }) => ["pulumi", "stack", "import", "--stack", name, "--file", join(directory, backup)]),
    ...changed.map(({ path, backup }) =>
      backup ? ["cp", "--", join(directory, backup), path] : ["rm", "-f", "--", path],
    ),
    ...(record.packages.touched ? [["pulumi", "install"]] : []),
  ];
  const lines = [
    hint,
    `The backup is in ${directory}. \`upgrade-stack rollback --yes\` tries again.`,
    commands.length > 0 && "To restore by hand, overwriting what is there now, run this in the project's folder:",
    ...commands.map((words) => `  ${words.map(quote).join(" ")}`),
  ];
  return { code, message: `The rollback failed: ${message}`, hint: lines.filter(Boolean).join("\n") };
}

function quote(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}
