import semver from "semver";
import { type Splice, splice } from "../../text-edit.js";

/** A provider's SDK that go.mod requires directly. */
export interface Requirement {
  provider: string;
  /** The module's path without its major: `github.com/pulumi/pulumi-gcp/sdk`. */
  base: string;
  path: string;
  version: string;
  /** Where the path and the version lie in go.mod. */
  start: number;
  end: number;
}

const SDK_MODULE = /^(\S+\/pulumi-([\w-]+)\/sdk)(?:\/v\d+)?$/;

/** The arguments of one directive, and where they start in the file. */
interface GoDirective {
  text: string;
  offset: number;
}

/** Finds each `name` directive in go.mod or go.work, whether it stands alone or in a block. */
export function directives(text: string, name: string): GoDirective[] {
  const pattern = new RegExp(String.raw`^([ \t]*${name}\b[ \t]*)(?:\(([^]*?)^[ \t]*\)|(.*))`, "gm");
  const found: GoDirective[] = [];
  for (const match of text.matchAll(pattern)) {
    const [, keyword = "", block, singleLine] = match;
    const body = block ?? singleLine ?? "";
    const bodyOffset = match.index + keyword.length + (block === undefined ? 0 : "(".length);
    for (const line of body.matchAll(/\S.*/g)) {
      if (!line[0].startsWith("//")) found.push({ text: line[0], offset: bodyOffset + line.index });
    }
  }
  return found;
}

export function requirementsIn(text: string): Requirement[] {
  return directives(text, "require").flatMap((directive) => sdkRequiredBy(directive) ?? []);
}

function sdkRequiredBy({ text, offset }: GoDirective): Requirement | undefined {
  if (/\/\/\s*indirect/.test(text)) return undefined;
  const [pathAndVersion, path, writtenVersion] = /^(\S+)\s+(v[^\s/]+)/.exec(text) ?? [];
  if (!pathAndVersion || !path) return undefined;
  const [, base, provider] = SDK_MODULE.exec(path) ?? [];
  const version = semver.valid(writtenVersion);
  if (!base || !provider || !version) return undefined;
  return { provider, base, path, version, start: offset, end: offset + pathAndVersion.length };
}

/** The replacement of each module that has a `replace` directive, by the module's path. */
export function replacementsIn(text: string): Map<string, string> {
  const replacements = new Map<string, string>();
  for (const directive of directives(text, "replace")) {
    const [, path, quoted, bare] = /^(\S+).*=>\s*(?:"(.*)"|(\S+))/.exec(directive.text) ?? [];
    if (path) replacements.set(path, quoted ?? bare ?? "");
  }
  return replacements;
}

/** From the second major on, the major is part of a module's path. */
export function modulePath(base: string, major: number): string {
  return major < 2 ? base : `${base}/v${major}`;
}

/** Moves the requirements in go.mod. `versions` is keyed by a module's path without its major. */
export function withRequirements(text: string, versions: ReadonlyMap<string, string>): string {
  const splices = requirementsIn(text).flatMap(({ base, start, end }) => {
    const version = versions.get(base);
    if (!version) return [];
    return [{ start, end, text: `${modulePath(base, semver.major(version))} v${version}` }];
  });
  return splice(text, splices);
}

/** A comment, a quoted path, or a word. */
const TOKEN = /\/\/.*|\/\*[\s\S]*?\*\/|"[^"\n]*"|`[^`]*`|\w+/g;

/** The paths that a Go file imports. Imports precede every other declaration, so each string before those is one. */
export function importsIn(source: string): Splice[] {
  const imports: Splice[] = [];
  for (const match of source.matchAll(TOKEN)) {
    const [token] = match;
    if (/^(func|var|const|type)$/.test(token)) break;
    const isString = /^["`]/.test(token);
    if (!isString) continue;
    imports.push({ start: match.index + 1, end: match.index + token.length - 1, text: token.slice(1, -1) });
  }
  return imports;
}

/** Moves the imports of each module in `versions`, which is keyed by a module's path without its major. */
export function withImports(source: string, versions: ReadonlyMap<string, string>): string {
  const splices: Splice[] = [];
  for (const imported of importsIn(source)) {
    for (const [base, version] of versions) {
      if (!imported.text.startsWith(`${base}/`)) continue;
      const packageInModule = imported.text.slice(base.length).replace(/^\/v\d+(?=\/|$)/, "");
      splices.push({ ...imported, text: modulePath(base, semver.major(version)) + packageInModule });
    }
  }
  return splice(source, splices);
}
