import { isDeepStrictEqual } from "node:util";
import { isObject, type Json, own } from "../json.js";
import type { Edit } from "../report.js";
import { formatPath, type Path } from "../state/property-path.js";
import { isSecret, MASK } from "../state/secrets.js";
import { type Resource, SIDES } from "../state/state.js";
import { SecretPaths } from "./secret-paths.js";

/** The differences between two forms of a resource, with secrets masked so that a report can show them. */
export function describeEdits(before: Resource, after: Resource, secretPaths: SecretPaths): Edit[] {
  const edits = differences(before.type, after.type, ["type"]);
  const hidesId = secretPaths.hidesAnyOf([before.id, after.id]);
  for (const edit of differences(before.id, after.id, ["id"])) {
    edits.push(hidesId ? { ...edit, before: MASK, after: MASK } : edit);
  }
  const changedSides = SIDES.filter((side) => before[side] !== after[side]);
  const inSides = changedSides.flatMap((side) =>
    differences(before[side] ?? {}, after[side] ?? {}, [side], secretPaths),
  );
  return [...edits, ...inSides];
}

/** The edits that lead from one value to another. Their paths start with `root`, but those in `secretPaths` do not. */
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
    if (!isHidden && Array.isArray(old) && Array.isArray(current) && old.length === current.length) {
      return old.flatMap((item, index) => compare(item, current[index], [...path, index]));
    }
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
