import { expect } from "vitest";
import { brief } from "../../support/reports.mjs";

/** Runs the CLI, and gives the first stack's report with its lists in brief. */
export async function outcomeOf(box, ...words) {
  const { code, json, stdout, stderr } = await box.cli("--json", ...words);
  expect(json, stderr).toBeDefined();
  const [stack] = json.stacks;
  return {
    code,
    stdout,
    stack,
    status: json.status,
    error: json.error,
    anomalies: brief(stack.anomalies),
    pending: brief(stack.pendingChanges),
    notices: brief(stack.notices),
  };
}

export const IGNORE_PACKAGES = { ".gitignore": "node_modules\n.upgrade-stack\n" };
