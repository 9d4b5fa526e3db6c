import {
  type Code,
  expression,
  inBrackets,
  type Language,
  type Operators,
  quoted,
} from "../../core/rewrite/language.js";
import { nameOfPackage, type PackageImport, withinSecret } from "../../core/rewrite/package-names.js";
import { dotted, type Name } from "../../core/rewrite/sdk.js";
import { isReference, type ProgramFile, textOf } from "../../core/rewrite/source-spans.js";

const IDENTIFIER = /^[A-Za-z_$][\w$]*$/;
const PULUMI = "@pulumi/pulumi";
/** The operators after a read that assert its value or fall back on another: `!`, `?.`, `??` and `||`. */
const ALLOWS_FOR_ABSENCE = /^(!(?!=)|\s*(\?[?.]|\|\|))/;

/** Prints TypeScript and JavaScript. All of it parses under TypeScript 3.8, which Pulumi uses if a project has no other. */
export function typeScriptLanguage(packageName: string): Language {
  return {
    ...inBrackets({
      scalar: (value, file) => (typeof value === "string" ? quoted(value, file) : String(value ?? "undefined")),
      key: (name, file) => (IDENTIFIER.test(name) ? name : quoted(name, file)),
      padding: " ",
    }),
    afterNoArguments: "{}, ",
    fallback: "??",
    property: (name) => name,
    path: (name) => [...name],
    module: (path) => [packageName, ...path].join("/"),
    withSuffix(access, name, suffix) {
      const template = `\`\${${name}}${suffix}\``;
      return { ...access, parts: [`${name}.apply((${name}) => ${template})`] };
    },
    mapFromList(list, { key, value, where }, { file }) {
      const filter = where ? `.filter((each) => each.${where.path} === ${quoted(where.equals, file)})` : "";
      return ["Object.fromEntries(", ...list, `${filter}.map((each) => [each.${key}, each.${value}]))`];
    },
    applyTo: (name, result) => [`${name}.apply((${name}) => `, ...result, ")"],
    readFunction(name, rule, resource, { file }) {
      const sdk = nameOfPackage(file, importOf(packageName, file));
      const pulumi = rule.secret ? nameOfPackage(file, importOf(PULUMI, file)) : undefined;
      if (!sdk || (rule.secret && !pulumi)) return undefined;
      const entries = Object.entries(rule.arguments).map(([key, output]) => `${key}: ${resource}.${output}`);
      const read = `${sdk.text}.${dotted(name)}({ ${entries.join(", ")} }, { parent: ${resource} }).${rule.result}`;
      return withinSecret({ ...sdk, text: read }, pulumi, "secret");
    },
    declare({ type, name, inputs, options }, beside) {
      const sdk = nameOfPackage(beside.file, importOf(packageName, beside.file));
      if (!sdk) return undefined;
      const optionsCode =
        options && ("like" in options ? options.like : expression(`{ parent: ${textOf(options.parent)} }`));
      const args: Code = { kind: "newObject", entries: inputs };
      const end = textOf(beside).endsWith(";") ? ");" : ")";
      const rest = optionsCode ? [", ", optionsCode, end] : [end];
      return { ...expression(`new ${sdk.text}.${dotted(type)}(`, name, ", ", args, ...rest), imports: sdk.imports };
    },
    readSetting(setting, file) {
      const sdk = nameOfPackage(file, importOf(packageName, file));
      return sdk && { ...sdk, text: `${sdk.text}.config.${setting}${isJavaScript(file) ? "" : "!"}` };
    },
    readOutput(resource, output) {
      return isReference(resource) ? `${textOf(resource)}.${asPresent([output], resource.file)}` : undefined;
    },
    asJson(argument, file) {
      const pulumi = nameOfPackage(file, importOf(PULUMI, file));
      return pulumi && { ...expression(`${pulumi.text}.jsonStringify(`, argument, ")"), imports: pulumi.imports };
    },
    alias(token, file) {
      const entry = `aliases: [{ type: ${quoted(token, file)} }]`;
      return { entry, options: `{ ${entry} }` };
    },
    asPresent,
    assertionAfter(name, { file, end, readsFrom }) {
      if (isJavaScript(file) || ALLOWS_FOR_ABSENCE.test(file.text.slice(end))) return undefined;
      return readsFrom === "output" ? `!.apply((${name}) => ${name}!)` : "!";
    },
    operators: OPERATORS,
  };
}

const OPERATORS: Operators = {
  choice: (test, ifTrue, ifFalse) => expression(test, " ? ", ifTrue, " : ", ifFalse),
  isAbsent: (value) => expression(value, " == null"),
  not: (value) => expression("!", value),
  asText: (scalar) => expression("String(", scalar, ")"),
  spread: (kind, operand, mayBeAbsent) =>
    kind === "list" && mayBeAbsent ? expression("...(", operand, " ?? [])") : expression("...", operand),
  computedKey: (key) => expression("[", key, "]"),
  // A bracket at the start of a statement would continue the line before it, if that has no semicolon.
  joinedLists: ([first, ...others]) => expression(`${first}.concat(${others.join(", ")})`),
  keysOf: (map) => expression("Object.keys(", map, ")"),
  eachItem: (list, name, result) => expression(list, ".map(", arrow(name, result), ")"),
  eachValue: (map, name, result) =>
    expression("Object.fromEntries(Object.entries(", map, `).map(([key, ${name}]) => [key, `, result, "]))"),
  applied(input, name, result, { file, mayBeAbsent }) {
    const pulumi = nameOfPackage(file, importOf(PULUMI, file));
    if (!pulumi) return undefined;
    // Pulumi leaves out an input whose output is empty, but most SDKs' types do not allow for one.
    const asserted = mayBeAbsent && !isJavaScript(file) ? expression("(", result, ")!") : result;
    const applied = expression(`${pulumi.text}.output(`, input, ").apply(", arrow(name, asserted), ")");
    return { ...applied, imports: pulumi.imports };
  },
};

function arrow(parameter: string, result: Code): Code {
  return expression(`(${parameter}) => `, result.kind === "newObject" ? expression("(", result, ")") : result);
}

function asPresent([output = "", ...within]: Name, file: ProgramFile, gap = ""): string {
  if (isJavaScript(file)) return dotted([output + gap, ...within]);
  return `${output}${gap}.apply((${output}) => ${dotted([output, ...within])}!)`;
}

function isJavaScript({ path }: ProgramFile): boolean {
  return path.endsWith("js");
}

/** A new import is written in the manner of the file's first. */
function importOf(packageName: string, file: ProgramFile): PackageImport {
  const name = packageName.replace(/.*\//, "").replace(/\W/g, "_");
  const firstImport = file.text.slice(0, file.firstImportEnd);
  const semicolon = firstImport.endsWith(";") ? ";" : "";
  const usesRequire = /\);?$/.test(firstImport);
  const specifier = quoted(packageName, file);
  return {
    pattern: new RegExp(String.raw`^(?:import \* as (\w+) from |const (\w+) = require\()["']${packageName}["']`, "m"),
    names: [name, `${name}Sdk`],
    statement: (local) =>
      (usesRequire ? `const ${local} = require(${specifier})` : `import * as ${local} from ${specifier}`) + semicolon,
  };
}
