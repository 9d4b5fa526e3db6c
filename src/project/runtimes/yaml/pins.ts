import semver from "semver";
import { isAlias, isMap, isScalar, isSeq, parseDocument, type Scalar, visit, type YAMLMap } from "yaml";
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

const VERSION = /\d+\.\d+\.\d+[\w.+-]*(?=["']?$)/;

export function pinsIn(text: string): Pin[] {
  const document = parseDocument(text);
  const pinAt = (provider: string, node: unknown, addArguments?: string[]): Pin[] => {
    const [from = 0, to = 0] = (isScalar(node) && node.range) || [];
    const match = VERSION.exec(text.slice(from, to));
    const version = match && semver.valid(match[0]);
    return version
      ? [{ provider, version, start: from + match.index, end: from + match.index + match[0].length, addArguments }]
      : [];
  };

  const pins: Pin[] = [];
  // A resource has a `type`, and an invoke a `function`.
  visit(document, {
    Map: (_, map) => {
      const token = map.get("type") ?? map.get("function");
      const options = resolved(map.get("options", true));
      if (typeof token === "string" && isMap(options))
        pins.push(...pinAt(packageOf(token), resolved(options.get("version", true))));
    },
  });

  const packages = document.get("packages");
  for (const { key, value } of isMap(packages) ? packages.items : []) {
    const { node, addArguments } = isMap(value) ? longForm(value) : shortForm(String(key), value);
    pins.push(...pinAt(String(key), node, addArguments));
  }
  // Aliases lead several resources to one place.
  return distinctBy(pins, ({ start }) => start);

  function resolved(node: unknown): unknown {
    return isAlias(node) ? node.resolve(document) : node;
  }
}

export function isBridged({ addArguments }: Pin): boolean {
  return addArguments?.[0]?.includes(BRIDGE_PLUGIN) ?? false;
}

/** Moves the pins of the providers in `versions`. */
export function withPins(text: string, versions: ReadonlyMap<string, string>): string {
  const splices = pinsIn(text).map((pin) => ({
    ...pin,
    text: versions.get(pin.provider) ?? text.slice(pin.start, pin.end),
  }));
  return splice(text, splices);
}

interface Declaration {
  node: unknown;
  addArguments: string[];
}

/** `gcp: 6.67.1` or `gcp: gcp@6.67.1`. */
function shortForm(name: string, node: unknown): Declaration {
  const source = String((node as Scalar | null)?.value);
  return { node, addArguments: [semver.valid(source) ? `${name}@${source}` : source] };
}

function longForm(entry: YAMLMap): Declaration {
  const [source, version, parameters] = [String(entry.get("source")), entry.get("version"), entry.get("parameters")];
  const items = isSeq(parameters) ? parameters.items : [];
  const addArguments = [version ? `${source}@${version}` : source, ...items.map(String)];
  // The bridge has a version of its own; the provider's is its second parameter.
  return {
    node: source.includes(BRIDGE_PLUGIN) ? items[1] : entry.get(version ? "version" : "source", true),
    addArguments,
  };
}
