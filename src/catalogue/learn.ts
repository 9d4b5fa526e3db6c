import { dirname, resolve } from "node:path";
import { UpgradeError } from "../core/errors.js";
import type { Notice } from "../core/report.js";
import { exists, readIfPresent, replaceFile } from "../system/files.js";
import { readPlans } from "./plan-files.js";

/** Checks the file of `--learn` before any work. An existing file is appended to, so it must be a plan file. */
export async function checkLearnFile(file: string): Promise<void> {
  if (await exists(file)) {
    await readPlans(file);
    return;
  }
  const folder = dirname(file);
  if (!(await exists(folder))) throw new UpgradeError("bad-input", `${folder}: no such folder`);
}

/** Saves the stops and repairs that the rehearsals found as plans. `name` is the file's path as the user gave it. */
export async function learn(name: string, cwd: string | undefined, plans: readonly string[]): Promise<Notice[]> {
  if (plans.length === 0) {
    return [{ kind: "repair", message: `No new stop or repair was needed, so ${name} was not written.` }];
  }
  await appendToPlanFile(resolve(cwd ?? ".", name), plans.join("---\n"));
  return [{ kind: "repair", message: `What the rehearsal worked out is in ${name}. Use it with --plans.` }];
}

/** Appends YAML documents. The existing text stays byte for byte, and the new text uses the same line endings. */
export async function appendToPlanFile(file: string, plans: string): Promise<void> {
  const existing = (await readIfPresent(file)) ?? "";
  const added = separatorAfter(existing) + plans.replace(/^---\n/, "");
  const lineEnding = existing.includes("\r\n") ? "\r\n" : "\n";
  await replaceFile(file, existing + added.replaceAll("\n", lineEnding));
}

function separatorAfter(yaml: string): string {
  if (!yaml.trim()) return "";
  return yaml.endsWith("\n") ? "---\n" : "\n---\n";
}
