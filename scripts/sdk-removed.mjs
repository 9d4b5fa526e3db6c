import { apiVersionOf, withAnyApiVersion, withoutApiVersion } from "./sdk-tokens.mjs";

/**
 * The types that `from` has and `to` lacks, each with the types of `to` that alias it. Each of the three SDKs is a
 * `{ version, resources }`, and `first` is the earliest release of `to`'s major.
 */
export function removedTypes({ from, first, to }) {
  const claims = claimsIn(to.resources);
  const majorStart = to.version.replace(/\..*/, ".0.0");
  const removed = [...from.resources.keys()]
    .filter((type) => !to.resources.has(type))
    .sort()
    .map((type) => ({
      type,
      successors: successorsOf(type, [...(claims.get(type) ?? [])].sort()),
      since: first.resources.has(type) ? to.version : majorStart,
    }));
  return joinApiVersions(removed);
}

function claimsIn(resources) {
  const claims = new Map();
  for (const [token, { aliases }] of resources) {
    for (const alias of aliases) claims.set(alias, (claims.get(alias) ?? new Set()).add(token));
  }
  return claims;
}

/** Every API version of an Azure type aliases every other. The default version stands for them all. */
function successorsOf(type, claimants) {
  if (claimants.includes(withoutApiVersion(type))) return [withoutApiVersion(type)];
  const defaults = claimants.filter((token) => !apiVersionOf(token));
  return apiVersionOf(type) && defaults.length > 0 ? defaults : claimants;
}

/** Makes one entry of those that differ only in their API version. */
function joinApiVersions(removed) {
  const groups = new Map();
  for (const entry of removed) {
    const key = JSON.stringify({ ...entry, type: withAnyApiVersion(entry.type) });
    groups.set(key, [...(groups.get(key) ?? []), entry]);
  }
  const join = ([{ type, ...rest }, ...others]) => {
    if (others.length === 0) return { type, ...rest };
    return { type: withAnyApiVersion(type), only: [type, ...others.map((it) => it.type)].map(apiVersionOf), ...rest };
  };
  return [...groups.values()].map(join).sort((a, b) => Number(a.type > b.type) - Number(a.type < b.type));
}
