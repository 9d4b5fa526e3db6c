import { dirname, resolve } from "node:path";
import { UpgradeError } from "../core/errors.js";
import type { Notice } from "../core/report.js";
import { exists, readIfPresent, replaceFile } from "../system/files.js";
import { readPlans } from "./plan-files.js";

/** A file that is there already is added to, so it must be a plan file. */
export async function checkLearnFile(file: string): Promise<void> {
  if (await exists(file)) await readPlans(file);
  else if (!(await exists(dirname(file)))) throw new UpgradeError("bad-input", `${dirname(file)}: no such folder`);
}

/** Writes down what the rehearsals have found. `name` is the file as the user gave it. */
export async function learn(name: string, cwd: string | undefined, plans: readonly string[]): Promise<Notice[]> {
  if (plans.length === 0)
    return [{ kind: "repair", message: `No new stop or repair was needed, so ${name} was not written.` }];
  await appendToPlanFile(resolve(cwd ?? ".", name), plans.join("---\n"));
  return [{ kind: "repair", message: `What the rehearsal worked out is in ${name}. Use it with --plans.` }];
}

/** What the file holds stays byte for byte, and the addition takes its line ends. */
export async function appendToPlanFile(file: string, plans: string): Promise<void> {
  const earlier = (await readIfPresent(file)) ?? "";
  const lead = earlier.trim() ? `${earlier.endsWith("\n") ? "" : "\n"}---\n` : "";
  const added = lead + plans.replace(/^---\n/, "");
  await replaceFile(file, earlier + (earlier.includes("\r\n") ? added.replaceAll("\n", "\r\n") : added));
}
