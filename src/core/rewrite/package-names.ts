// Finds the name by which new code can reach a package in a file, and imports the package if the file has no such name.

import { cached } from "../collections.js";
import type { NewText } from "./language.js";
import { type FileIdentifiers, lineEndOf, type ProgramFile } from "./source-spans.js";

/** How one language imports one package as a whole. */
export interface PackageImport {
  /** Matches such an import. Its first group that takes part is the local name. */
  pattern: RegExp;
  /** The local names to try for a new import, in order. */
  names: string[];
  statement(local: string): string;
}

const identifiers = new WeakMap<ProgramFile, FileIdentifiers>();

function identifiersOf(file: ProgramFile): FileIdentifiers | undefined {
  return file.findIdentifiers && cached(identifiers, file, file.findIdentifiers);
}

/** The name under which the file imports the package, unless something in the file may hide that name. */
function importedName(file: ProgramFile, { pattern }: PackageImport): string | undefined {
  const local = pattern.exec(file.text.trimStart())?.slice(1).find(Boolean);
  return local && !identifiersOf(file)?.alone.has(local) ? local : undefined;
}

/** Returns `undefined` if the file has no place or no free name for the import. */
export function nameOfPackage(file: ProgramFile, wanted: PackageImport): NewText | undefined {
  const imported = importedName(file, wanted);
  if (imported) return { kind: "newText", text: imported, imports: [] };

  const local = wanted.names.find((name) => !identifiersOf(file)?.all.has(name));
  const start = file.firstImportEnd === undefined ? -1 : file.text.indexOf("\n", file.firstImportEnd);
  if (!local || start < 0) return undefined;
  const lineFeed = { file, start, end: start + 1 };
  const addition = { ...lineFeed, parts: [lineFeed, wanted.statement(local) + lineEndOf(file)] };
  return { kind: "newText", text: local, imports: [addition] };
}

/** Puts a read into a call of the function that makes a secret, if `pulumi` is given. `maker` is its path in that package. */
export function withinSecret(read: NewText, pulumi: NewText | undefined, maker: string): NewText {
  if (!pulumi) return read;
  return {
    kind: "newText",
    text: `${pulumi.text}.${maker}(${read.text})`,
    imports: [...read.imports, ...pulumi.imports],
  };
}
