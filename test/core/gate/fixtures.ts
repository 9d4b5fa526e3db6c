import { readEngineLog } from "../../../src/core/gate/engine-log.js";
import { PROVIDER, urn, WIDGET } from "../patch/fixtures.js";

export const WEB = urn(WIDGET, "web");
export const ROOT = urn("pulumi:pulumi:Stack", "app-dev");
export const SUMMARY = { summaryEvent: {} };

/** The event that announces a step, for a widget on 2.0.0 unless `rest` says otherwise. */
export function step(op, { on = "default_2_0_0", ...rest } = {}) {
  const metadata = { op, urn: WEB, type: WIDGET, new: { provider: `${urn(PROVIDER, on)}::p` }, ...rest };
  return { resourcePreEvent: { metadata } };
}

export const providerStep = (op, name, version = "2.0.0") =>
  step(op, { urn: urn(PROVIDER, name), type: PROVIDER, new: { inputs: { version } } });

export function stackOutputs(before, after) {
  const metadata = { op: "same", urn: ROOT, type: "pulumi:pulumi:Stack" };
  return { resOutputsEvent: { metadata: { ...metadata, old: { outputs: before }, new: { outputs: after } } } };
}

export const numbered = (events) => events.map((event, sequence) => ({ ...event, sequence }));
export const previewOf = (...events) => readEngineLog(numbered([...events, SUMMARY]));
