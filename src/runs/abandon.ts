import type { Notice } from "../core/report.js";
import type { Journal } from "./journal.js";
import { filesLeftHalfDone, restoreByHand } from "./restore-files.js";

/** Closes an unfinished run without restoring anything. The notices say how to finish its upgrade. */
export async function abandon(journal: Journal): Promise<Notice[]> {
  const { record, directory, commands } = journal;
  const halfDone = await filesLeftHalfDone(journal);
  journal.apply({ name: "abandoned", at: new Date().toISOString() });

  const messages = [`Run ${record.id} is closed, and nothing was restored. Its backup stays in ${directory}.`];
  if (halfDone.length > 0) {
    const putBack = halfDone.map((file) => `\n  ${restoreByHand(journal, file)}`).join("");
    messages.push(
      `It had not finished with the project's files. Unless you have edited them since, put them back:${putBack}`,
    );
  }
  const names = record.stacks.map(({ name }) => name);
  const upgrade = commands.upgrade(names, record.targets);
  messages.push(
    `The project may be half upgraded. To finish, run the upgrade again, with any flags that it had: \`${upgrade}\`.`,
  );
  return messages.map((message) => ({ kind: "recovery", message }));
}
