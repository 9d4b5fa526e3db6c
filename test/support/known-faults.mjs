// What the tests of publicly reported provider faults share.
import { expect } from "vitest";

/** What a dependency bot does: installs the SDK and leaves the state alone. */
export const bump = (box, provider, version) => box.run("npm", "install", `@pulumi/${provider}@${version}`);

/** A plain preview: its exit code, its text, and its changes as `operation name`. */
export async function plainPreview(box) {
  const { code, stdout } = await box.pulumi("preview", "--json", { check: false });
  const { steps = [], diagnostics = [] } = JSON.parse(stdout);
  const changes = steps
    .filter(({ op, urn }) => op !== "same" && !urn.includes("pulumi:providers:"))
    .map(({ op, urn }) => `${op} ${urn.split("::").pop()}`);
  return { code, changes, text: diagnostics.map(({ message }) => message).join("") };
}

/** Runs the CLI, checks its status, and returns the report of the one stack. */
export async function expectStatus(status, box, ...words) {
  const { code, json, stdout, stderr } = await box.cli(...words, "--json");
  expect([code, json?.status], stdout + stderr).toEqual([status === "blocked" ? 7 : 0, status]);
  return json.stacks[0];
}

export const patchIds = ({ hops }) => [...new Set(hops.flatMap(({ patches }) => patches.map(({ id }) => id)))];
