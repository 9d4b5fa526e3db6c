// Short forms for the parts of a report that tests compare.
import { expect } from "vitest";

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

/** Makes a function that upgrades a project's only stack and gives its outcome. It fails if `secret` is printed. */
export function upgradeTo(provider, to, secret) {
  return async (project, ...words) => {
    const { code, json, stdout, stderr } = await project.cli("--provider", provider, "--to", to, "--json", ...words);
    if (secret) expect(stdout + stderr).not.toContain(secret);
    return { code, stdout, stderr, json, ...json.stacks[0] };
  };
}
