// Drives `nextRemedy` as a rehearsal does, with functions in place of Pulumi.
import { prepareHop } from "../../../src/core/path/hops.js";
import { nextRemedy } from "../../../src/core/repair/remedies.js";
import { resourcesOf } from "../../../src/core/state/state.js";
import { commands } from "../../support/commands.js";
import { answer, previewOf, step } from "../gate/fixtures.js";
import { provider, stateOf, widget } from "../patch/fixtures.js";
import { bumpOf } from "../path/fixtures.js";

export const TARGET = { bump: bumpOf(), version: "2.0.0", reason: "The target.", extra: [] };

const byName = (state) => Object.fromEntries(resourcesOf(state).map((resource) => [resource.id, resource]));

/**
 * `refresh` gives the errors of a hop, or "damage". `read` is what the refresh does to the state, and `preview` gives the
 * preview at the end of a path. `refresh` and `preview` get the resources by name.
 */
export function rehearse({
  resources = [widget("web")],
  path = [TARGET],
  refresh = () => [],
  read = (state) => state,
  preview = () => previewOf(step("same")),
  world = {},
  ...options
}) {
  const start = stateOf(provider(), ...resources);
  const upgrade = { start, bumps: [TARGET.bump], redact: String, commands, stackName: "dev", searchStops: true };

  const tryPath = (hops) => {
    const made = [];
    for (const hop of hops) {
      const attempt = { hop, patched: prepareHop(made.at(-1)?.state ?? start, hop) };
      const errors = refresh(hop, byName(attempt.patched.state), made.at(-1)?.hop.version ?? "1.0.0");
      if (errors === "damage") return { kind: "damaged", hops, made, hop, anomalies: [{ kind: "vanished" }] };
      if (errors.length > 0) return { kind: "failed", hops, made, attempt, errors, during: "refresh" };
      made.push({ ...attempt, state: read(attempt.patched.state) });
    }
    const log = preview(byName(made.at(-1).state), hops);
    const { errors } = log;
    if (errors.length === 0) return { kind: "previewed", hops, made, preview: log };
    return { kind: "failed", hops, made, attempt: errors[0].urn ? made.at(-1) : undefined, errors, during: "preview" };
  };

  const tries = [];
  let decision = { hops: path };
  while (!decision.kind) {
    if (tries.length > 100) throw new Error("The remedies do not end.");
    const last = { remedy: decision.remedy, outcome: tryPath(decision.hops) };
    decision = answer(upgrade, world, () => nextRemedy(tries, last, { ...upgrade, ...options })).result;
    tries.push(last);
  }
  const state = decision.made && byName(decision.made.at(-1).state);
  return { decision, tries, state, remedies: tries.flatMap(({ remedy }) => remedy?.kind ?? []) };
}
