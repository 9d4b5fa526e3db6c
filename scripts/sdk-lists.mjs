import { readFileSync, writeFileSync } from "node:fs";

/** The providers that have lists of types in plans/types/. */
export const LISTED_PROVIDERS = ["aws", "azure-native", "cloudflare", "gcp", "kubernetes"];

const fileOf = (name) => new URL(`../plans/types/${name}.json`, import.meta.url);
const readList = (name) => JSON.parse(readFileSync(fileOf(name), "utf8"));

/** Every token that a provider is known to have had, without Azure's API versions. */
export const knownTypes = (provider) => readList(provider).types;

/** The types that a major removes, with one entry for each token, and the releases that were compared. */
export function removalsOf(provider, major) {
  const { removed, ...releases } = readList(`${provider}-${major}`);
  const expand = ({ only, ...entry }) => only?.map((it) => ({ ...entry, type: entry.type.replace("*", it) })) ?? entry;
  return { ...releases, removed: removed.flatMap(expand) };
}

/** Writes one entry on each line, so that a new release gives a diff that can be read. */
export function writeList(name, head, key, entries) {
  const lines = entries.map((entry) => `\n${JSON.stringify(entry)}`).join(",");
  writeFileSync(fileOf(name), `${JSON.stringify(head).slice(0, -1)},"${key}":[${lines}\n]}\n`);
}
