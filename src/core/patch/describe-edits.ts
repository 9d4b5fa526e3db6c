import { isDeepStrictEqual } from "node:util";
import { isObject, type Json, own } from "../json.js";
import type { Edit } from "../report.js";
import { formatPath, type Path } from "../state/property-path.js";
import { isSecret, MASK } from "../state/secrets.js";
import { type Resource, SIDES } from "../state/state.js";
import { SecretPaths } from "./secret-paths.js";

/** The differences between two forms of a resource, fit to be shown. */
export function describeEdits(before: Resource, after: Resource, secretPaths: SecretPaths): Edit[] {
  const hidesId = secretPaths.hidesAnyOf([before.id, after.id]);
  return [
    ...differences(before.type, after.type, ["type"]),
    ...differences(before.id, after.id, ["id"]).map((edit) =>
      hidesId ? { ...edit, before: MASK, after: MASK } : edit,
    ),
    ...SIDES.flatMap((side) =>
      before[side] === after[side] ? [] : differences(before[side] ?? {}, after[side] ?? {}, [side], secretPaths),
    ),
  ];
}

/** The edits that lead from one value to another, named from `root`. `secrecy` counts its paths from the values. */
export function differences(
  before: Json | undefined,
  after: Json | undefined,
  root: Path,
  secretPaths: SecretPaths = new SecretPaths(),
): Edit[] {
  const compare = (old: Json | undefined, current: Json | undefined, path: Path): Edit[] => {
    if (old === current) return [];
    const isHidden = isSecret(old) || isSecret(current) || secretPaths.covers(path);
    if (!isHidden && isObject(old) && isObject(current)) {
      const keys = [...Object.keys(old), ...Object.keys(current).filter((key) => !Object.hasOwn(old, key))];
      return keys
        .filter((key) => own(old, key) !== own(current, key))
        .flatMap((key) => compare(own(old, key), own(current, key), [...path, key]));
    }
    if (!isHidden && Array.isArray(old) && Array.isArray(current) && old.length === current.length)
      return old.flatMap((item, index) => compare(item, current[index], [...path, index]));
    if (isDeepStrictEqual(old, current)) return [];
    const shown = (value: Json): Json => (isHidden ? MASK : secretPaths.mask(value, path));
    return [
      {
        path: formatPath([...root, ...path]),
        ...(old !== undefined && { before: shown(old) }),
        ...(current !== undefined && { after: shown(current) }),
      },
    ];
  };
  return compare(before, after, []);
}
