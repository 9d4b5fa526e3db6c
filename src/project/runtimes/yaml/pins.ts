import semver from "semver";
import { type Document, isAlias, isMap, isScalar, isSeq, parseDocument, type Scalar, visit, type YAMLMap } from "yaml";
import { distinctBy } from "../../../core/collections.js";
import { BRIDGE_PLUGIN, packageOf } from "../../../core/state/providers.js";
import { splice } from "../../text-edit.js";

/** A place in a YAML program that names a provider's version. */
export interface Pin {
  provider: string;
  version: string;
  start: number;
  end: number;
  /** For an entry under `packages`: the arguments that make `pulumi package add` generate its SDK. */
  addArguments?: string[];
}

/** Matches a version at the end of a scalar, before any closing quote. */
const VERSION = /\d+\.\d+\.\d+[\w.+-]*(?=["']?$)/;

/** A YAML node that may hold a provider's version. */
interface PinCandidate extends Pick<Pin, "provider" | "addArguments"> {
  node: unknown;
}

export function pinsIn(text: string): Pin[] {
  const document = parseDocument(text);
  const candidates = [...versionOptionsIn(document), ...packagesIn(document)];
  const pins = candidates.flatMap((candidate) => pinAt(text, candidate) ?? []);
  // With aliases, several resources take their version from one place.
  return distinctBy(pins, ({ start }) => start);
}

function pinAt(text: string, { provider, node, addArguments }: PinCandidate): Pin | undefined {
  if (!isScalar(node) || !node.range) return undefined;
  const [nodeStart, nodeEnd] = node.range;
  const match = VERSION.exec(text.slice(nodeStart, nodeEnd));
  const version = match && semver.valid(match[0]);
  if (!version) return undefined;
  const start = nodeStart + match.index;
  return { provider, version, start, end: start + match[0].length, addArguments };
}

/** The `version` option of each resource, which has a `type`, and of each invoke, which has a `function`. */
function versionOptionsIn(document: Document): PinCandidate[] {
  const resolved = (node: unknown): unknown => (isAlias(node) ? node.resolve(document) : node);
  const candidates: PinCandidate[] = [];
  visit(document, {
    Map: (_, map) => {
      const token = map.get("type") ?? map.get("function");
      const options = resolved(map.get("options", true));
      if (typeof token !== "string" || !isMap(options)) return;
      candidates.push({ provider: packageOf(token), node: resolved(options.get("version", true)) });
    },
  });
  return candidates;
}

function packagesIn(document: Document): PinCandidate[] {
  const packages = document.get("packages");
  if (!isMap(packages)) return [];
  return packages.items.map(({ key, value }) =>
    isMap(value) ? longForm(String(key), value) : shortForm(String(key), value),
  );
}

/** Reads `gcp: 6.67.1` or `gcp: gcp@6.67.1`. */
function shortForm(provider: string, node: unknown): PinCandidate {
  const source = String((node as Scalar | null)?.value);
  return { provider, node, addArguments: [semver.valid(source) ? `${provider}@${source}` : source] };
}

/** Reads an entry that has a `source`, and may have a `version` and `parameters`. */
function longForm(provider: string, entry: YAMLMap): PinCandidate {
  const source = String(entry.get("source"));
  const version = entry.get("version");
  const parameterList = entry.get("parameters");
  const parameters = isSeq(parameterList) ? parameterList.items : [];
  const addArguments = [version ? `${source}@${version}` : source, ...parameters.map(String)];
  // For a Terraform provider, `version` is that of Pulumi's bridge plugin. The provider's is the second parameter.
  if (source.includes(BRIDGE_PLUGIN)) return { provider, node: parameters[1], addArguments };
  return { provider, node: entry.get(version ? "version" : "source", true), addArguments };
}

/** Whether the pin is of a Terraform provider that runs through Pulumi's bridge plugin. */
export function isBridged({ addArguments }: Pin): boolean {
  return addArguments?.[0]?.includes(BRIDGE_PLUGIN) ?? false;
}

/** Moves the pins of the providers in `versions`. */
export function withPins(text: string, versions: ReadonlyMap<string, string>): string {
  const splices = pinsIn(text).flatMap(({ provider, start, end }) => {
    const version = versions.get(provider);
    return version === undefined ? [] : [{ start, end, text: version }];
  });
  return splice(text, splices);
}
