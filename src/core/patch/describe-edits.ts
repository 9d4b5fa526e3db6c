import { isDeepStrictEqual } from "node:util";
import { isObject, type Json, own } from "../json.js";
import type { Edit } from "../report.js";
import { formatPath, type Path } from "../state/property-path.js";
import { isSecret, mask } from "../state/secrets.js";
import { type Resource, SIDES } from "../state/state.js";

/** The differences between two forms of a resource, fit to be shown. */
export function describeEdits(before: Resource, after: Resource): Edit[] {
  return [
    ...differences(before.type, after.type, ["type"]),
    ...differences(before.id, after.id, ["id"]),
    ...SIDES.flatMap((side) =>
      before[side] === after[side] ? [] : differences(before[side] ?? {}, after[side] ?? {}, [side]),
    ),
  ];
}

export function differences(before: Json | undefined, after: Json | undefined, path: Path): Edit[] {
  if (before === after) return [];
  if (isObject(before) && isObject(after) && !isSecret(before) && !isSecret(after)) {
    const keys = [...Object.keys(before), ...Object.keys(after).filter((key) => !Object.hasOwn(before, key))];
    return keys
      .filter((key) => own(before, key) !== own(after, key))
      .flatMap((key) => differences(own(before, key), own(after, key), [...path, key]));
  }
  if (Array.isArray(before) && Array.isArray(after) && before.length === after.length) {
    return before.flatMap((item, index) => differences(item, after[index], [...path, index]));
  }
  if (isDeepStrictEqual(before, after)) return [];
  return [
    {
      path: formatPath(path),
      ...(before !== undefined && { before: mask(before) }),
      ...(after !== undefined && { after: mask(after) }),
    },
  ];
}
