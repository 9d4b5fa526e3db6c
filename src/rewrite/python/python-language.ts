import { inBrackets, type Language, quoted } from "../../core/rewrite/language.js";
import { dotted } from "../../core/rewrite/sdk.js";
import { type ProgramFile, type Span, textBeforeOnLine } from "../../core/rewrite/source-spans.js";
import type { Scalar } from "../../core/rewrite/uses.js";
import { pythonPathOf, snakeCase } from "./python-names.js";

const KEYWORDS = new Map<Scalar, string>([
  [true, "True"],
  [false, "False"],
  [null, "None"],
]);

export function pythonLanguage(packageName: string): Language {
  const brackets = inBrackets({
    scalar: (value, file) => (typeof value === "string" ? quoted(value, file) : (KEYWORDS.get(value) ?? String(value))),
    key: (name, file) => quoted(snakeCase(name), file),
    padding: "",
  });
  return {
    ...brackets,
    fallback: "or",
    // The keys of a dict may be in the Node SDK's spelling too, and a new key is spelt like the one that it replaces.
    property: (name, replaced = "") => (/[A-Z]/.test(replaced) ? name : snakeCase(name)),
    module: (path) => dotted([packageName, ...path]),
    path: pythonPathOf,
    entry(name, code, position) {
      if (position.style !== "keywords") return brackets.entry(name, code, position);
      return [`${snakeCase(name)}=`, ...brackets.value(code, position)];
    },
    mapFromList(list, { key, value, where }, place) {
      if (isInFormatString(place)) return undefined;
      const filter = where ? ` if each.${snakeCase(where.path)} == ${quoted(where.equals, place.file)}` : "";
      return [`{each.${snakeCase(key)}: each.${snakeCase(value)} for each in `, ...list, `${filter}}`];
    },
    withSuffix(access, name, suffix) {
      if (isInFormatString(access)) return undefined;
      return { ...access, parts: [`${name}.apply(lambda value: value + ${quoted(suffix, access.file)})`] };
    },
    alias(token, file) {
      if (!importsPulumi(file)) return undefined;
      const entry = `aliases=[pulumi.Alias(type_=${quoted(token, file)})]`;
      return { entry, options: `opts=pulumi.ResourceOptions(${entry})` };
    },
    asJson(argument, file) {
      return importsPulumi(file) ? { kind: "newCall", callee: "pulumi.Output.json_dumps", argument } : undefined;
    },
  };
}

/** Within the braces of an f-string, more braces or quotes may not parse. */
function isInFormatString(span: Span): boolean {
  return /f["'][^"']*\{[^}]*$/.test(textBeforeOnLine(span));
}

function importsPulumi({ text }: ProgramFile): boolean {
  return /^import pulumi\s*(#|$)/m.test(text.trimStart());
}
