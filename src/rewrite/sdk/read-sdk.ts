import { join } from "node:path";
import { addTo, cached } from "../../core/collections.js";
import { dotted, lastOf, type Name, nameOfToken, type Sdk } from "../../core/rewrite/sdk.js";
import { resourceTokenIn } from "./read-classes.js";
import { DeclarationReader, type DeclaredExport, type LazyMembers } from "./read-declarations.js";
import type { SdkFiles } from "./sdk-files.js";

/** Makes an `Sdk` from the declaration files of a provider's Node SDK. */
export function readSdk(files: SdkFiles, version: string): Sdk {
  const reader = new DeclarationReader(files, (name) => find([name]));
  const exportsByName = new Map<string, DeclaredExport | undefined>();
  const membersByExport = new Map<DeclaredExport | undefined, LazyMembers>();
  let aliases: Map<string, Name[]> | undefined;

  function find(name: Name): DeclaredExport | undefined {
    return cached(exportsByName, dotted(name), () => {
      if (name.length === 0) return reader.module(join(files.root, "index.d.ts"));
      const readMember = membersOf(name.slice(0, -1)).get(lastOf(name));
      return readMember?.();
    });
  }

  function membersOf(name: Name): LazyMembers {
    const declared = find(name);
    return cached(membersByExport, declared, () => declared?.members?.() ?? new Map());
  }

  return {
    version,
    find,
    namesIn: (name) => [...membersOf(name).keys()],
    aliases() {
      aliases ??= aliasesIn(files);
      return aliases;
    },
  };
}

/** The declarations do not have the aliases, so they are read from each resource's JavaScript. */
function aliasesIn(files: SdkFiles): Map<string, Name[]> {
  const aliases = new Map<string, Name[]>();
  for (const code of files.allCode()) {
    const aliasList = /aliases: \[.*/.exec(code)?.[0];
    if (!aliasList) continue;
    const token = resourceTokenIn(code);
    if (!token) continue;
    for (const [, alias = ""] of aliasList.matchAll(/type: "([^"]+)"/g)) {
      if (alias !== token) addTo(aliases, alias, nameOfToken(token));
    }
  }
  return aliases;
}
