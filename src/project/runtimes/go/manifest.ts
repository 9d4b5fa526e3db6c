import semver from "semver";
import { type Splice, splice } from "../../text-edit.js";

/** A provider's SDK that go.mod requires directly. */
export interface Requirement {
  provider: string;
  /** The module's path without its major: `github.com/pulumi/pulumi-gcp/sdk`. */
  base: string;
  path: string;
  version: string;
  start: number;
  end: number;
}

const SDK = /^(\S+\/pulumi-([\w-]+)\/sdk)(?:\/v\d+)?$/;

/** The arguments of each `name` directive in go.mod or go.work, whether it stands alone or in a block. */
export function directives(text: string, name: string): { text: string; offset: number }[] {
  const pattern = new RegExp(String.raw`^([ \t]*${name}\b[ \t]*)(?:\(([^]*?)^[ \t]*\)|(.*))`, "gm");
  return [...text.matchAll(pattern)].flatMap(({ 1: lead = "", 2: block, 3: single = "", index }) => {
    const offset = index + lead.length + (block === undefined ? 0 : 1);
    const lines = [...(block ?? single).matchAll(/\S.*/g)].filter(([line]) => !line.startsWith("//"));
    return lines.map((line) => ({ text: line[0], offset: offset + line.index }));
  });
}

export function requirementsIn(text: string): Requirement[] {
  return directives(text, "require").flatMap(({ text: line, offset }) => {
    const [whole = "", path = "", given = ""] = /^(\S+)\s+(v[^\s/]+)/.exec(line) ?? [];
    const [, base, provider] = SDK.exec(path) ?? [];
    const version = semver.valid(given);
    if (!base || !provider || !version || /\/\/\s*indirect/.test(line)) return [];
    return [{ provider, base, path, version, start: offset, end: offset + whole.length }];
  });
}

/** Each replaced module's path, and what stands in for it. */
export function replacementsIn(text: string): Map<string, string> {
  const pairs = directives(text, "replace").flatMap(({ text: line }): [string, string][] => {
    const [, path, quoted, plain = ""] = /^(\S+).*=>\s*(?:"(.*)"|(\S+))/.exec(line) ?? [];
    return path ? [[path, quoted ?? plain]] : [];
  });
  return new Map(pairs);
}

/** From the second major on, the major is part of a module's path. */
export function modulePath(base: string, major: number): string {
  return major < 2 ? base : `${base}/v${major}`;
}

/** `versions` is keyed by a module's path without its major. */
export function withRequirements(text: string, versions: ReadonlyMap<string, string>): string {
  const splices = requirementsIn(text).flatMap(({ base, start, end }) => {
    const version = versions.get(base);
    return version ? [{ start, end, text: `${modulePath(base, semver.major(version))} v${version}` }] : [];
  });
  return splice(text, splices);
}

/** A comment, a quoted path, or a word. */
const TOKEN = /\/\/.*|\/\*[\s\S]*?\*\/|"[^"\n]*"|`[^`]*`|\w+/g;

/** The paths that a Go file imports. Imports precede every other declaration, so each string before those is one. */
export function importsIn(source: string): Splice[] {
  const imports: Splice[] = [];
  for (const { 0: token, index } of source.matchAll(TOKEN)) {
    if (/^(func|var|const|type)$/.test(token)) break;
    if (/^["`]/.test(token))
      imports.push({ start: index + 1, end: index + token.length - 1, text: token.slice(1, -1) });
  }
  return imports;
}

/** Moves the imports of each module in `versions`, which is keyed by a module's path without its major. */
export function withImports(source: string, versions: ReadonlyMap<string, string>): string {
  const splices = importsIn(source).flatMap((each) =>
    [...versions].flatMap(([base, version]) => {
      if (!each.text.startsWith(`${base}/`)) return [];
      const inner = each.text.slice(base.length).replace(/^\/v\d+(?=\/|$)/, "");
      return [{ ...each, text: modulePath(base, semver.major(version)) + inner }];
    }),
  );
  return splice(source, splices);
}
