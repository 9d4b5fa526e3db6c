import { findNodeAtLocation, getNodeValue, type Node, type ParseError, parseTree } from "jsonc-parser";
import semver from "semver";
import { UpgradeError } from "../../../core/errors.js";
import { lineAndColumn } from "../../../core/text.js";
import { type Splice, splice } from "../../text-edit.js";
import { moveRange } from "../ranges.js";

export const MANIFEST = "package.json";
export const DEPENDENCY_SECTIONS = ["dependencies", "devDependencies", "optionalDependencies"];

function parseManifest(text: string, file: string): Node {
  const errors: ParseError[] = [];
  // A space in place of the byte order mark keeps the offsets right.
  const tree = parseTree(text.replace(/^\uFEFF/, " "), errors, { disallowComments: true });
  if (tree && errors.length === 0) return tree;
  const { line, column } = lineAndColumn(text, errors[0]?.offset);
  throw new UpgradeError("bad-input", `${file}:${line}:${column}: not valid JSON`);
}

export function manifestField(text: string, file: string, path: string[]): unknown {
  const node = findNodeAtLocation(parseManifest(text, file), path);
  return node && getNodeValue(node);
}

/** The range, tag or path that each package is declared with, by name. */
export function declaredPackages(text: string, file: string): Map<string, string> {
  const ranges = new Map<string, string>();
  for (const section of DEPENDENCY_SECTIONS) {
    const declared = manifestField(text, file, [section]) ?? {};
    for (const [name, range] of Object.entries(declared)) ranges.set(name, String(range));
  }
  return ranges;
}

export function withRanges(text: string, file: string, ranges: ReadonlyMap<string, string>): string {
  const tree = parseManifest(text, file);
  const splices: Splice[] = [];
  for (const [name, range] of ranges) {
    for (const section of DEPENDENCY_SECTIONS) {
      const node = findNodeAtLocation(tree, [section, name]);
      if (node) splices.push({ start: node.offset, end: node.offset + node.length, text: JSON.stringify(range) });
    }
  }
  return splice(text, splices);
}

/** The same style of range around another version, or a caret where the style cannot be carried over. */
export function restyle(range: string, version: string): string {
  if (range === "latest") return range;
  const isUnionOrSpan = range.includes("||") || range.includes(" - ");
  if (isUnionOrSpan) return `^${version}`;
  const moved = moveRange(range, version);
  return semver.satisfies(version, moved) ? moved : `^${version}`;
}

/** False for paths, git addresses, aliases and the like, which name no registry release. */
export function isRegistryRange(range: string): boolean {
  return range === "latest" || semver.validRange(range) !== null;
}

/** Whether a package is named as providers' SDKs are. */
export function hasSdkName(packageName: string): boolean {
  return /^@pulumi(verse)?\/(?!pulumi$)|(^|\/)pulumi-/.test(packageName);
}
