import { parseUrn, typeOf } from "../../core/state/urn.js";

/** What a piece of text is. Each printer chooses a colour or markup for it. */
export type SpanStyle =
  /** Sentences from a message or a plan, which may have line breaks. */
  | "prose"
  /** A type, a property path, a file or an id. */
  | "code"
  /** The name of the thing that an item is about. */
  | "subject"
  /** A provider's step from one version to the next. */
  | "hop"
  /** A property's old value, and its new one. */
  | "before"
  | "after"
  /** The kind of an anomaly. */
  | "alert"
  /** A remark about the report itself, such as that a list is cut short. */
  | "aside"
  /** Where a rule comes from, which is usually a URL. */
  | "source";

/** A string is plain text on one line. No span is escaped yet: a printer must treat all of them as users' text. */
export type TextSpan =
  | string
  | { style: SpanStyle; text: string }
  /** `position` is the stack's index in the report, which lets a page link to the stack's row. */
  | { style: "stack"; text: string; position: number }
  /** Stands between a hop and its reason. A terminal prints spaces in place of the text. */
  | { style: "gap"; text: string };

export type OutlineLine = readonly TextSpan[];

export const GAP: TextSpan = { style: "gap", text: ": " };

export function span(style: SpanStyle, text: string): TextSpan {
  return { style, text };
}

/** A reason in a plan is wrapped to suit the YAML file, so its line breaks mean nothing in a report. */
export function unwrapped(text: string): TextSpan {
  return span("prose", text.replace(/\r?\n/g, " "));
}

export function commaSeparated(spans: readonly TextSpan[]): OutlineLine {
  return spans.flatMap((each, index) => (index === 0 ? [each] : [", ", each]));
}

/** Names a resource as `web (gcp:compute/forwardingRule:ForwardingRule)`. */
export function resourceSpans(urn: string, nameStyle: SpanStyle = "code"): OutlineLine {
  const type = typeOf(urn);
  if (!type) return [span(nameStyle, urn)];
  return [span(nameStyle, parseUrn(urn).name), " (", span("code", type), ")"];
}

export function plainText(line: OutlineLine): string {
  return line.map((each) => (typeof each === "string" ? each : each.text)).join("");
}
