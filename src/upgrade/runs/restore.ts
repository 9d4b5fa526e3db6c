import { join } from "node:path";
import { type Failure, toFailure } from "../../core/errors.js";
import type { Notice } from "../../core/report.js";
import type { Session } from "../session.js";
import type { Journal } from "./journal.js";
import { filesWritten, restoreFiles } from "./restore-files.js";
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
  neededBy: readonly string[] = [],
): Promise<Restored> {
  const notices: Notice[] = [];
  const errors: unknown[] = [];
  for (const each of surveyed) {
    // One stack that cannot be put back does not hold up the others.
    await restoreStack(session, journal, each).then(
      (found) => notices.push(...found),
      (error) => errors.push(error),
    );
  }
  // The old SDK may not be able to read a state that is still upgraded, so the files wait for it.
  if (errors.length > 0) throw errors[0];

  const files = await restoreFiles(session, journal, neededBy).finally(() => journal.trySave());
  journal.finish("rolled-back");
  return { files: files.restored, notices: [...notices, ...files.notices] };
}

/** Says where the backup is, and how to put it back by hand. */
export function restoreFailure(error: unknown, { record, directory }: Journal): Failure {
  const { code, message, hint } = toFailure(error);
  const changed = filesWritten(record).filter(({ before, intended, after = intended }) => before !== after);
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
