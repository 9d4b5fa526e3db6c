import { compareRefresh } from "../../../src/core/gate/compare-refresh.js";
import { confirmPreview } from "../../../src/core/gate/confirm.js";
import { readEngineLog, withRecordFields } from "../../../src/core/gate/engine-log.js";
import { judge } from "../../../src/core/gate/judge.js";
import { commands } from "../../support/commands.js";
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

/** A preview of these events. A step's `options` are the fields of its old record and of its new one. */
export function previewOf(...events) {
  const all = events.flat();
  const steps = all
    .flatMap((event) => event.resourcePreEvent?.metadata ?? [])
    .map(({ urn, options: [oldState, newState] = [{}, {}] }) => ({ urn, oldState, newState }));
  return withRecordFields(readEngineLog(numbered([...all, SUMMARY])), { steps });
}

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
  const hop = { hop: { bump, version: "2.0.0" }, patched, ...compareRefresh(start, state) };
  return {
    start,
    bumps: [bump],
    hops: [hop],
    redact: String,
    commands,
    acceptDrift: false,
    preview: previewOf(step("same")),
    ...rest,
  };
}

/**
 * Answers a decision's questions from `world`, where nothing happens unless it says so. A preview is named by its
 * purpose, and may be a function of the view. `asked` lists the questions.
 */
export function decide(upgrade, world = {}, decision = judge) {
  const { result, asked } = answer(upgrade, world, decision);
  return { ...result, asked };
}

/** The same, for a decision whose result may be no object. `world.schemaOf` gives the schemas by version. */
export function answer(upgrade, world, decision) {
  const { baseline = previewOf(step("same", { on: OLD })), refresh = { state: upgrade.start } } = world;
  const { preview = "Nothing is previewed." } = upgrade;
  const previews = { baseline, secondBaseline: baseline, secondTarget: preview, plainBump: preview, ...world };
  const observed = (value) => (typeof value === "string" ? { missing: value } : { value });
  const answerTo = ({ about, purpose, view, version }) => {
    if (about === "schema") return world.schemaOf?.[version];
    if (about === "releases") return world.releases ?? [];
    if (about === "plugin") return world.hasPlugin?.(version) ?? true;
    if (about === "targetSchemas") return world.schemas ?? new Map();
    if (about === "deployedCommits") return world.commits ?? [];
    if (about === "oldRefresh") return observed(typeof refresh === "string" ? refresh : { errors: [], ...refresh });
    const given = previews[purpose];
    if (!given) throw new Error(`The world has no ${purpose}.`);
    return observed(typeof given === "function" ? given(view) : given);
  };

  const deciding = decision(upgrade);
  const asked = new Set();
  let next = deciding.next();
  while (!next.done) {
    asked.add(next.value.purpose ?? next.value.about);
    next = deciding.next(answerTo(next.value));
  }
  return { result: next.value, asked: [...asked] };
}

export function confirm(preview, expectations, world = {}) {
  const { asked, ...judged } = decide(expectations.upgrade, world, () => confirmPreview(preview, expectations));
  return judged;
}
