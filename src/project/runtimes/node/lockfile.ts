import { posix } from "node:path";
import { parse as parseJsonc } from "jsonc-parser";
import { parseAllDocuments } from "yaml";
import { dig } from "../../../core/json.js";
import { type Splice, splice } from "../../text-edit.js";
import { DEPENDENCY_SECTIONS } from "./manifest.js";

/** A dependency of one package of the workspace. `member` is that package's path from the root, which is ".". */
export interface MemberDependency {
  member: string;
  name: string;
  range: string;
}

/** Parses a lockfile, and returns a function that looks up the version that it pins for a dependency. */
export type LockfileReader = (text: string) => (dependency: MemberDependency) => string | undefined;

/** The string at `path`, or the first item of a list there, as Bun writes its entries. */
function textAt(value: unknown, ...path: string[]): string | undefined {
  const found = dig(value, ...path);
  const first = Array.isArray(found) ? found[0] : found;
  return typeof first === "string" ? first : undefined;
}

export const readNpmLockfile: LockfileReader = (text) => {
  const lockfile: unknown = parseJsonc(text);
  return ({ member, name }) => {
    for (let folder = member; ; folder = posix.dirname(folder)) {
      const version = textAt(lockfile, "packages", posix.join(folder, "node_modules", name), "version");
      if (version) return version;
      // Format 1 has no `packages`.
      if (folder === ".") return textAt(lockfile, "dependencies", name, "version");
    }
  };
};

export const readPnpmLockfile: LockfileReader = (text) => {
  const lockfile: unknown = parseAllDocuments(text, { uniqueKeys: false }).at(-1)?.toJS();
  return ({ member, name }) => {
    for (const section of DEPENDENCY_SECTIONS) {
      const ofMember = textAt(lockfile, "importers", member, section, name, "version");
      // Formats before 9 have no importers outside a workspace.
      const version = ofMember ?? textAt(lockfile, section, name, "version");
      // The versions of peer dependencies follow in parentheses.
      if (version) return version.replace(/\(.*/, "");
    }
    return undefined;
  };
};

export const readBunLockfile: LockfileReader = (text) => {
  const lockfile: unknown = parseJsonc(text);
  return ({ member, name }) => {
    const memberName = textAt(lockfile, "workspaces", member, "name");
    const nameAndVersion = textAt(lockfile, "packages", `${memberName}/${name}`) ?? textAt(lockfile, "packages", name);
    return nameAndVersion?.slice(`${name}@`.length);
  };
};

interface YarnEntry {
  /** The requests that the entry answers, such as `name@^1.0.0`. */
  requests: string[];
  version: string;
  start: number;
  keyEnd: number;
  end: number;
}

/** Both generations of Yarn write a line of requests, and an indented body under it. */
function yarnEntries(text: string): YarnEntry[] {
  const entries: YarnEntry[] = [];
  for (const match of text.matchAll(/^([^\s#].*):((?:\r?\n +.*)+)/gm)) {
    const [entry, key = "", body = ""] = match;
    entries.push({
      requests: key.replaceAll('"', "").split(", "),
      version: /^ {2}version:? "?([^"\s]+)/m.exec(body)?.[1] ?? "",
      start: match.index,
      keyEnd: match.index + key.length,
      end: match.index + entry.length,
    });
  }
  return entries;
}

export const readYarnLockfile: LockfileReader = (text) => {
  const versions = new Map<string, string>();
  for (const { requests, version } of yarnEntries(text)) {
    for (const request of requests) versions.set(request, version);
  }
  return ({ name, range }) => versions.get(`${name}@${range}`) ?? versions.get(`${name}@npm:${range}`);
};

/**
 * Moves the request `loose` to the entry that answers the request `exact`. An entry that is left with none is removed.
 */
export function withYarnRequest(text: string, exact: string, loose: string): string {
  const splices: Splice[] = [];
  for (const { requests, start, keyEnd, end } of yarnEntries(text)) {
    if (!requests.includes(exact) && !requests.includes(loose)) continue;
    const answered = requests.filter((request) => request !== loose);
    if (requests.includes(exact)) answered.push(loose);
    const key = answered.map((request) => `"${request}"`).join(", ");
    splices.push({ start, end: answered.length > 0 ? keyEnd : end, text: key });
  }
  return splice(text, splices);
}
