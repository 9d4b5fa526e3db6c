import { posix } from "node:path";
import { parse as parseJsonc } from "jsonc-parser";
import { parseAllDocuments } from "yaml";
import { dig } from "../../../core/json.js";
import { splice } from "../../text-edit.js";

/** A dependency of one package of the workspace. `member` is that package's path from the root, which is ".". */
export interface Edge {
  member: string;
  name: string;
  range: string;
}

/** Parses a lockfile, and returns the means to look up the version that it pins. */
export type LockfileReader = (text: string) => (edge: Edge) => string | undefined;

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
      if (version || folder === ".") return version ?? textAt(lockfile, "dependencies", name, "version");
    }
  };
};

export const readPnpmLockfile: LockfileReader = (text) => {
  const lockfile: unknown = parseAllDocuments(text, { uniqueKeys: false }).at(-1)?.toJS();
  return ({ member, name }) =>
    ["dependencies", "devDependencies", "optionalDependencies"]
      // Formats before 9 have no importers outside a workspace.
      .map(
        (section) =>
          textAt(lockfile, "importers", member, section, name, "version") ?? textAt(lockfile, section, name, "version"),
      )
      .find(Boolean)
      ?.replace(/\(.*/, "");
};

export const readBunLockfile: LockfileReader = (text) => {
  const lockfile: unknown = parseJsonc(text);
  return ({ member, name }) => {
    const nested = `${textAt(lockfile, "workspaces", member, "name")}/${name}`;
    return (textAt(lockfile, "packages", nested) ?? textAt(lockfile, "packages", name))?.slice(name.length + 1);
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
  return [...text.matchAll(/^([^\s#].*):((?:\r?\n +.*)+)/gm)].map(({ 0: whole, 1: key = "", 2: body = "", index }) => ({
    requests: key.replaceAll('"', "").split(", "),
    version: /^ {2}version:? "?([^"\s]+)/m.exec(body)?.[1] ?? "",
    start: index,
    keyEnd: index + key.length,
    end: index + whole.length,
  }));
}

export const readYarnLockfile: LockfileReader = (text) => {
  const versions = new Map(
    yarnEntries(text).flatMap(({ requests, version }) => requests.map((each) => [each, version])),
  );
  return ({ name, range }) => versions.get(`${name}@${range}`) ?? versions.get(`${name}@npm:${range}`);
};

/** Has the entry that answers the request `exact` answer `loose` too, in place of any entry that did. */
export function withYarnRequest(text: string, exact: string, loose: string): string {
  const splices = yarnEntries(text).flatMap(({ requests, start, keyEnd, end }) => {
    if (!requests.includes(exact) && !requests.includes(loose)) return [];
    const kept = [...requests.filter((each) => each !== loose), ...(requests.includes(exact) ? [loose] : [])];
    return [{ start, end: kept.length > 0 ? keyEnd : end, text: kept.map((each) => `"${each}"`).join(", ") }];
  });
  return splice(text, splices);
}
