import { formatPath, type Pattern, parsePattern } from "../state/property-path.js";
import type { Side } from "../state/state.js";
import { alternatives } from "./alternatives.js";
import type { Edits } from "./edits.js";
import type { Language } from "./language.js";
import { aboutChange } from "./messages.js";
import { isSameWord } from "./sdk.js";
import { type Span, textOf } from "./source-spans.js";
import { isChanged, isRemovedByRule, isRenamed, type PropertyChange, type TypeComparison } from "./type-comparison.js";
import { type Entry, itemOfAt, type ScalarValue, type Value } from "./uses.js";

/** The resource options that list properties, with the side that those are on. */
const PROPERTY_OPTIONS = {
  ignoreChanges: "inputs",
  replaceOnChanges: "inputs",
  hideDiffs: "inputs",
  additionalSecretOutputs: "outputs",
} as const;

const MAX_SPREAD_DEPTH = 4;

/** A property path of the old SDK, followed into the target. */
interface FollowedPath {
  /** Absent if the target has no such path for certain. */
  path?: Pattern;
  /** The deepest property on the path that changes. */
  changed?: { comparison: TypeComparison; change: PropertyChange };
}

/** Rewrites the property paths in a resource's options. An old path would match nothing, and Pulumi would not say so. */
export function editOptions(
  edits: Edits,
  language: Language,
  options: Value,
  comparisons: Partial<Record<Side, TypeComparison>>,
): void {
  for (const [option, side] of Object.entries(PROPERTY_OPTIONS)) {
    const comparison = comparisons[side];
    if (!comparison) continue;
    const lists = entriesIn(options).filter(({ name }) => isSameWord(name, option));
    const items = lists.flatMap(({ value }) => alternatives(itemOfAt(value, value)));
    const listed = items.map(({ value }) => value.kind === "scalar" && value.value);
    for (const { value, through } of items) {
      if (value.kind !== "scalar") continue;
      // A list that has the new path too was written for both versions, and the old path does no harm there.
      const { path } = followPath(parsePattern(String(value.value)) ?? [], comparison);
      if (path && listed.includes(formatPath(path))) continue;
      // A path that is written elsewhere, such as in a shared variable, may serve resources of other types too.
      const isInline = through.length === 0 && liesWithin(value, options);
      editPath(edits, language, value, comparison, isInline);
    }
  }
}

function liesWithin(inner: Span, outer: Span): boolean {
  return inner.file === outer.file && inner.start > outer.start && inner.end <= outer.end;
}

function entriesIn(options: Value, depth = 0): Entry[] {
  if (depth >= MAX_SPREAD_DEPTH) return [];
  return alternatives(options).flatMap(({ value }) => {
    if (value.kind !== "object") return [];
    return [...value.entries, ...value.spreads.flatMap((spread) => entriesIn(spread, depth + 1))];
  });
}

function editPath(edits: Edits, language: Language, item: ScalarValue, root: TypeComparison, mayEdit: boolean): void {
  const written = String(item.value);
  const oldPath = parsePattern(written) ?? [];
  const { path, changed } = followPath(oldPath, root);
  if (path && formatPath(path) === formatPath(oldPath)) return;

  if (path && mayEdit) {
    const newText = textOf(item).replace(written, () => formatPath(path));
    edits.replace(item, newText);
    if (changed) edits.explain(item, aboutChange(changed.comparison, changed.change, language));
  } else if (changed) {
    edits.report(item, aboutChange(changed.comparison, changed.change, language, "A resource option names it here."));
  }
}

function followPath(oldPath: Pattern, root: TypeComparison): FollowedPath {
  const path: Pattern[number][] = [];
  let comparison: TypeComparison | undefined = root;
  let changed: FollowedPath["changed"];
  for (const [index, segment] of oldPath.entries()) {
    if (typeof segment !== "string" || !comparison?.knows(segment)) {
      path.push(segment);
      continue;
    }
    const change: PropertyChange = comparison.changeOf(segment);
    if (isChanged(change)) changed = { comparison, change };
    const entersNewShape = change.reshaped !== undefined && index < oldPath.length - 1;
    if (change.isGone || change.joins || isRemovedByRule(change) || entersNewShape) return { changed };
    path.push(...(isRenamed(change) ? change.to : [segment]));
    comparison = change.isMap ? undefined : change.inner;
  }
  return { path, changed };
}
