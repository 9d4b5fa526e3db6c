import semver from "semver";
import { type Splice, splice } from "../../text-edit.js";
import { modulePath } from "./manifest.js";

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
