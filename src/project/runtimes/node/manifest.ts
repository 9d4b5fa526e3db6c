import { findNodeAtLocation, getNodeValue, type Node, type ParseError, parseTree } from "jsonc-parser";
import semver from "semver";
import { UpgradeError } from "../../../core/errors.js";
import { lineAndColumn } from "../../../core/text.js";
import { splice } from "../../text-edit.js";
import { moveRange } from "../ranges.js";

export const MANIFEST = "package.json";
const SECTIONS = ["dependencies", "devDependencies", "optionalDependencies"];

function parseManifest(text: string, file: string): Node {
  const errors: ParseError[] = [];
  // A space in place of the byte order mark keeps the offsets true.
  const tree = parseTree(text.replace(/^\uFEFF/, " "), errors, { disallowComments: true });
  if (tree && errors.length === 0) return tree;
  const { line, column } = lineAndColumn(text, errors[0]?.offset);
  throw new UpgradeError("bad-input", `${file}:${line}:${column}: not valid JSON`);
}

export function manifestField(text: string, file: string, path: string[]): unknown {
  const node = findNodeAtLocation(parseManifest(text, file), path);
  return node && getNodeValue(node);
}

/** Package name to the range, tag or path that it is declared with. */
export function declaredPackages(text: string, file: string): Map<string, string> {
  const sections = SECTIONS.flatMap((section) => Object.entries(manifestField(text, file, [section]) ?? {}));
  return new Map(sections.map(([name, range]) => [name, String(range)]));
}

export function withRanges(text: string, file: string, ranges: ReadonlyMap<string, string>): string {
  const tree = parseManifest(text, file);
  const splices = [...ranges].flatMap(([name, range]) =>
    SECTIONS.flatMap((section) => {
      const node = findNodeAtLocation(tree, [section, name]);
      return node ? [{ start: node.offset, end: node.offset + node.length, text: JSON.stringify(range) }] : [];
    }),
  );
  return splice(text, splices);
}

/** The same style of range around another version, or a caret where the style cannot be carried over. */
export function restyle(range: string, version: string): string {
  if (range === "latest") return range;
  const moved = /\|\|| - /.test(range) ? undefined : moveRange(range, version);
  return moved !== undefined && semver.satisfies(version, moved) ? moved : `^${version}`;
}

/** False for paths, git addresses, aliases and the like, which name no registry release. */
export function isRegistryRange(range: string): boolean {
  return range === "latest" || semver.validRange(range) !== null;
}
