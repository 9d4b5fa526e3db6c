import { compareRefresh } from "../../../src/core/gate/compare-refresh.js";
import { readEngineLog } from "../../../src/core/gate/engine-log.js";
import { judge } from "../../../src/core/gate/judge.js";
import { isNeed } from "../../../src/core/gate/observations.js";
import { PROVIDER, provider, stateOf, urn, WIDGET, widget } from "../patch/fixtures.js";
import { bumpOf } from "../path/fixtures.js";

export const WEB = urn(WIDGET, "web");
export const ROOT = urn("pulumi:pulumi:Stack", "app-dev");
export const SUMMARY = { summaryEvent: {} };
export const OLD = "default_1_0_0";

/** The event that announces a step, for a widget on 2.0.0 unless `rest` says otherwise. */
export function step(op, { on = "default_2_0_0", inputs, ...rest } = {}) {
  const metadata = { op, urn: WEB, type: WIDGET, new: { provider: `${urn(PROVIDER, on)}::p`, inputs }, ...rest };
  return { resourcePreEvent: { metadata } };
}

/** The events of an update, or with `keys` of a replacement. Outputs are the inputs unless given. */
export function changed(before, after, { outputs = before, planned = after, ...rest } = {}) {
  const common = {
    diffs: Object.keys({ ...before, ...after }),
    old: { inputs: before, outputs },
    inputs: after,
    ...rest,
  };
  const [first, ...others] = (rest.keys ? ["create-replacement", "replace"] : ["update"]).map((op) => step(op, common));
  const result = { ...first.resourcePreEvent.metadata, new: { outputs: planned } };
  return [first, { resOutputsEvent: { metadata: result } }, ...others];
}

export const providerStep = (op, name, version = "2.0.0") =>
  step(op, { urn: urn(PROVIDER, name), type: PROVIDER, new: { inputs: { version } } });

export function stackOutputs(before, after) {
  const metadata = { op: "same", urn: ROOT, type: "pulumi:pulumi:Stack" };
  return { resOutputsEvent: { metadata: { ...metadata, old: { outputs: before }, new: { outputs: after } } } };
}

export const numbered = (events) => events.map((event, sequence) => ({ ...event, sequence }));
export const previewOf = (...events) => readEngineLog(numbered([...events.flat(), SUMMARY]));
export const said = (message, severity = "error", urn = "") => ({ diagnosticEvent: { message, severity, urn } });
export const failureOf = (...events) => readEngineLog(numbered([...events.flat(), SUMMARY]), "exit 255");

/** One hop from 1.0.0 to 2.0.0, over which resources with the fields of `before` come to have those of `after`. */
export function upgradeOf({ before = { web: {} }, after = before, plan = {}, ...rest } = {}) {
  const stateOn = (version, resources) =>
    stateOf(
      provider(version),
      ...Object.entries(resources).map(([name, each]) => widget(name, each, provider(version))),
    );
  const [start, state] = [stateOn("1.0.0", before), stateOn("2.0.0", after)];
  const bump = bumpOf("1.0.0", "2.0.0", plan);
  const patched = { applied: [], renames: new Map() };
  const hop = { hop: { bump, version: "2.0.0" }, patched, state, findings: compareRefresh(start, state) };
  return {
    start,
    bumps: [bump],
    hops: [hop],
    redact: String,
    acceptDrift: false,
    preview: previewOf(step("same")),
    ...rest,
  };
}

/** Answers a decision's needs from `world`, where nothing happens unless it says so. `asked` lists them. */
export function decide(upgrade, world = {}, decision = judge) {
  const {
    baseline = previewOf(step("same", { on: OLD })),
    refresh = { state: upgrade.start },
    schemas = new Map(),
  } = world;
  const answers = { baseline, secondBaseline: baseline, refresh, ...world };
  const seen = {};
  for (;;) {
    const answer = decision(upgrade, seen);
    if (!isNeed(answer)) return { ...answer, asked: Object.keys(seen) };
    const { needs } = answer;
    if (needs in seen) throw new Error(`Asked twice for ${needs}.`);
    const value = answers[needs];
    seen[needs] = needs === "schemas" ? schemas : typeof value === "string" ? { missing: value } : { value };
  }
}
