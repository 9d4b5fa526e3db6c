// Takes values apart, so that they can be compared path by path.
import values from "../support/stand-ins/values.cjs";

/** A value taken apart, as a map from each path to `{ value, isSecret }`. Blank values count as absent. */
export function leavesOf(value, path = [], isSecret = false) {
  if (values.isSecret(value)) return leavesOf(value.value, path, true);
  if (!value) return new Map();
  if (typeof value !== "object") return new Map([[path.join("."), { value, isSecret }]]);
  return new Map(Object.entries(value).flatMap(([key, item]) => [...leavesOf(item, [...path, key], isSecret)]));
}

export const keysOf = (...maps) => [...new Set(maps.flatMap((map) => [...map.keys()]))];
export const isSame = (one, other) => one?.value === other?.value && one?.isSecret === other?.isSecret;
const show = (leaf) => (leaf ? `${leaf.isSecret ? "secret " : ""}${JSON.stringify(leaf.value)}` : "nothing");
export const showChange = (path, old, bumped) => `${path}: ${show(old.get(path))} → ${show(bumped.get(path))}`;

export function changedPaths(old, bumped) {
  return keysOf(old, bumped).filter((path) => !isSame(old.get(path), bumped.get(path)));
}
