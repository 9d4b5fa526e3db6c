import { expect } from "vitest";
import { nameOf, upgradeTo } from "../../support/reports.mjs";

export const [string, number, boolean] = [{ type: "string" }, { type: "number" }, { type: "boolean" }];

export const SECRET = "hunter2-hunter2";

/** Upgrades to acme 2.0.0, and fails if the secret is printed. */
export const outcomeOf = upgradeTo("acme", "2.0.0", SECRET);

export const messagesOf = (notices, kind: string): string[] =>
  notices.filter((notice) => notice.kind === kind).map(({ message }) => message);

export const anomalyOf = ({ anomalies }, name: string) => anomalies.find(({ urn }) => nameOf(urn) === name);

/** Rules for a provider that fills in an input which the program leaves out, as Terraform's providers do. */
export function fillsIn(input: string, value: unknown, selectors: object): object[] {
  const when = { path: `inputs.${input}`, is: "absent" };
  return [
    { ...selectors, method: "Check", when, set: { [`inputs.${input}`]: value } },
    { ...selectors, againstOutput: input },
  ];
}

/** Deploys for real, after a refresh. The provider's own log shows that nothing was written. */
export async function expectNothingToDeploy(box): Promise<void> {
  box.clearCalls();
  await box.pulumi("up", "--yes", "--skip-preview", "--refresh");
  expect(box.writes()).toEqual([]);
}
