import type { Notice } from "../core/report.js";
import type { Journal } from "./journal.js";
import { filesLeftHalfDone, restoreByHand } from "./restore-files.js";

/** Closes an unfinished run without restoring anything. The notices say how to finish its upgrade. */
export async function abandon(journal: Journal): Promise<Notice[]> {
  const { record, directory } = journal;
  const putBack = (await filesLeftHalfDone(journal)).map((file) => `\n  ${restoreByHand(journal, file)}`).join("");
  journal.apply({ name: "abandoned", at: new Date().toISOString() });

  const names = record.stacks.map(({ name }) => name);
  const messages = [
    `Run ${record.id} is closed, and nothing was restored. Its backup stays in ${directory}.`,
    putBack &&
      `It had not finished with the project's files. Unless you have edited them since, put them back:${putBack}`,
    `The project may be half upgraded. To finish, run the upgrade again, with any flags that it had: \`${journal.runs.commands.upgrade(names, record.targets)}\`.`,
  ];
  return messages.filter(Boolean).map((message) => ({ kind: "recovery", message }));
}
