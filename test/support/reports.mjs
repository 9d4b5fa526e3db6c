// Short forms for the parts of a report that tests compare.

/** Two versions make one hop, the cheapest upgrade there is. */
export const ONE_HOP = { acme: ["1.0.0", "2.0.0"] };
export const TO_2 = ["--provider", "acme", "--to", "2.0.0"];

export const nameOf = (urn) => urn?.split("::").at(-1);

/** Anomalies, changes or notices as sorted lines such as `update web size`. */
export function brief(entries) {
  return entries.map(({ kind, urn, paths = [] }) => [kind, nameOf(urn), ...paths].filter(Boolean).join(" ")).sort();
}

export const hopsOf = ({ stacks }) => stacks[0].hops.map(({ version }) => version);

export const planText = (rules, provider = "acme") => JSON.stringify({ formatVersion: 1, provider, ...rules });

/** A package schema whose resources have the given properties, as inputs and outputs alike. */
export function schemaOf(resources, types = {}) {
  const described = Object.entries(resources).map(([type, { aliases = [], ...properties }]) => [
    type,
    { inputProperties: properties, properties, aliases: aliases.map((alias) => ({ type: alias })) },
  ]);
  return { resources: Object.fromEntries(described), types };
}
