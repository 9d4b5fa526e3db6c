import { formatPath, type Pattern, parsePattern } from "../state/property-path.js";
import type { Edits } from "./edits.js";
import type { Language } from "./language.js";
import { aboutChange } from "./messages.js";
import { dotted, isSameWord } from "./sdk.js";
import { isChanged, type PropertyChange, type TypeComparison } from "./type-comparison.js";
import { alternatives, type Entry, spanOf, textOf, type Value } from "./uses.js";

/** The resource options that list properties. */
const OPTIONS = {
  ignoreChanges: "inputs",
  replaceOnChanges: "inputs",
  hideDiffs: "inputs",
  additionalSecretOutputs: "outputs",
} as const;

/** Rewrites the paths in a resource's options. An old one would match nothing, and nothing would say so. */
export function editOptions(
  edits: Edits,
  language: Language,
  options: Value,
  sides: Partial<Record<"inputs" | "outputs", TypeComparison>>,
): void {
  for (const [option, side] of Object.entries(OPTIONS)) {
    const root = sides[side];
    const lists = entriesIn(options).filter(({ name }) => isSameWord(name, option));
    for (const { value: item, through } of lists.flatMap(({ value }) =>
      alternatives({ ...spanOf(value), kind: "itemOf", list: value }),
    )) {
      if (item.kind !== "scalar" || !root) continue;
      const written = String(item.value);
      const old = parsePattern(written) ?? [];
      const { path, changed } = followPath(old, root);
      const isRenamed = path && formatPath(path) !== formatPath(old);
      // Options that are written elsewhere may serve other types too.
      const isOwn =
        through.length === 0 && item.file === options.file && item.start > options.start && item.end <= options.end;
      if (isRenamed && isOwn) {
        edits.replace(
          item,
          textOf(item).replace(written, () => formatPath(path)),
        );
        if (changed) edits.explain(item, aboutChange(...changed, language));
      } else if (changed && (isRenamed || !path)) {
        edits.report(item, aboutChange(...changed, language, "A resource option names it here."));
      }
    }
  }
}

function entriesIn(options: Value, depth = 0): Entry[] {
  return alternatives(options).flatMap(({ value }) =>
    value.kind === "object" && depth < 4
      ? [...value.entries, ...value.spreads.flatMap((each) => entriesIn(each, depth + 1))]
      : [],
  );
}

/** The path in the target, if there is one for certain, and the last change that it meets. */
function followPath(
  old: Pattern,
  root: TypeComparison,
): { path?: Pattern; changed?: [TypeComparison, PropertyChange] } {
  const path: Pattern[number][] = [];
  let comparison: TypeComparison | undefined = root;
  let changed: [TypeComparison, PropertyChange] | undefined;
  for (const [index, segment] of old.entries()) {
    if (typeof segment !== "string" || !comparison?.knows(segment)) {
      path.push(segment);
      continue;
    }
    const change: PropertyChange = comparison.changeOf(segment);
    if (isChanged(change)) changed = [comparison, change];
    const goesDeeper = index < old.length - 1;
    if (change.isGone || change.joins || change.to.length === 0 || (change.reshaped && goesDeeper)) return { changed };
    path.push(...(dotted(change.to) === change.name ? [segment] : change.to));
    comparison = change.isMap ? undefined : change.inner;
  }
  return { path, changed };
}
