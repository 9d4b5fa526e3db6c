import { expression, inBrackets, type Language, type Operators, quoted } from "../../core/rewrite/language.js";
import { nameOfPackage, type PackageImport, withinSecret } from "../../core/rewrite/package-names.js";
import { dotted, lastOf } from "../../core/rewrite/sdk.js";
import { isReference, type Span, textBeforeOnLine, textOf } from "../../core/rewrite/source-spans.js";
import type { Scalar } from "../../core/rewrite/uses.js";
import { pythonPathOf, snakeCase, spellModule } from "./python-names.js";

const KEYWORDS = new Map<Scalar, string>([
  [true, "True"],
  [false, "False"],
  [null, "None"],
]);

const PULUMI = importOf("pulumi");

const OPERATORS: Operators = {
  choice: (test, ifTrue, ifFalse) => expression(ifTrue, " if ", test, " else ", ifFalse),
  isAbsent: (value) => expression(value, " is None"),
  not: (value) => expression("not ", value),
  spread(kind, operand, mayBeAbsent) {
    const [stars, empty] = kind === "list" ? ["*", "[]"] : ["**", "{}"];
    return mayBeAbsent ? expression(`${stars}(`, operand, ` or ${empty})`) : expression(stars, operand);
  },
  computedKey: (key) => key,
  joinedLists: (lists) => expression(`[*${lists.join(", *")}]`),
  keysOf: (map) => expression("[str(key) for key in ", map, "]"),
  plainObject: "dict",
  eachItem: (list, name, result) => expression("[", result, ` for ${name} in `, list, "]"),
  eachValue: (map, name, result) => expression("{key: ", result, ` for key, ${name} in `, map, ".items()}"),
  applied(input, name, result, { file }) {
    const pulumi = nameOfPackage(file, PULUMI);
    if (!pulumi) return undefined;
    const applied = expression(`${pulumi.text}.Output.from_input(`, input, `).apply(lambda ${name}: `, result, ")");
    return { ...applied, imports: pulumi.imports };
  },
};

export function pythonLanguage(packageName: string): Language {
  const brackets = inBrackets({
    scalar: (value, file) => (typeof value === "string" ? quoted(value, file) : (KEYWORDS.get(value) ?? String(value))),
    key: (name, file) => quoted(snakeCase(name), file),
    padding: "",
  });
  return {
    ...brackets,
    afterNoArguments: "opts=",
    fallback: "or",
    operators: OPERATORS,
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
    applyTo: (name, result) => [`${name}.apply(lambda ${name}: `, ...result, ")"],
    withSuffix(access, name, suffix) {
      if (isInFormatString(access)) return undefined;
      return { ...access, parts: [`${name}.apply(lambda value: value + ${quoted(suffix, access.file)})`] };
    },
    readFunction(name, rule, resource, { file }) {
      const sdk = nameOfPackage(file, importOf(packageName));
      const pulumi = nameOfPackage(file, PULUMI);
      if (!sdk || !pulumi) return undefined;
      const callee = dotted([sdk.text, ...name.slice(0, -1).map(spellModule), snakeCase(lastOf(name))]);
      const keywords = Object.entries(rule.arguments).map(
        ([key, output]) => `${snakeCase(key)}=${resource}.${snakeCase(output)}`,
      );
      const options = `opts=${pulumi.text}.InvokeOptions(parent=${resource})`;
      const text = `${callee}(${[...keywords, options].join(", ")}).${snakeCase(rule.result)}`;
      const read = { ...sdk, text, imports: [...sdk.imports, ...pulumi.imports] };
      return withinSecret(read, rule.secret ? pulumi : undefined, "Output.secret");
    },
    declare({ type, name, inputs, options }, { file }) {
      const sdk = nameOfPackage(file, importOf(packageName));
      const pulumi = nameOfPackage(file, PULUMI);
      if (!sdk || !pulumi) return undefined;
      const callee = dotted([sdk.text, ...type.map(spellModule)]);
      const parts = [`${callee}(`, name, ...inputs.flatMap(([input, code]) => [`, ${snakeCase(input)}=`, code])];
      const imports = [...sdk.imports];
      if (options && "like" in options) parts.push(", opts=", options.like);
      if (options && "parent" in options) {
        parts.push(`, opts=${pulumi.text}.ResourceOptions(parent=${textOf(options.parent)})`);
        imports.push(...pulumi.imports);
      }
      return { ...expression(...parts, ")"), imports };
    },
    readSetting(setting, file) {
      const sdk = nameOfPackage(file, importOf(packageName));
      return sdk && { ...sdk, text: `${sdk.text}.config.${snakeCase(setting)}` };
    },
    readOutput: (resource, output) => (isReference(resource) ? `${textOf(resource)}.${snakeCase(output)}` : undefined),
    alias(token, file) {
      const pulumi = nameOfPackage(file, PULUMI);
      if (!pulumi) return undefined;
      const entry = `aliases=[${pulumi.text}.Alias(type_=${quoted(token, file)})]`;
      return { entry, options: `opts=${pulumi.text}.ResourceOptions(${entry})`, imports: pulumi.imports };
    },
    asJson(argument, file) {
      const pulumi = nameOfPackage(file, PULUMI);
      return pulumi && { ...expression(`${pulumi.text}.Output.json_dumps(`, argument, ")"), imports: pulumi.imports };
    },
  };
}

/** Within the braces of an f-string, more braces or quotes may not parse. */
function isInFormatString(span: Span): boolean {
  return /f["'][^"']*\{[^}]*$/.test(textBeforeOnLine(span));
}

function importOf(packageName: string): PackageImport {
  return {
    pattern: new RegExp(String.raw`^import (?:${packageName} as (\w+)|(${packageName}))\s*(?:#|$)`, "m"),
    names: [packageName, `${packageName}_sdk`],
    statement: (local) => (local === packageName ? `import ${local}` : `import ${packageName} as ${local}`),
  };
}
