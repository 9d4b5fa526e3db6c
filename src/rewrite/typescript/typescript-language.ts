import { inBrackets, type Language, quoted } from "../../core/rewrite/language.js";
import { importedName, nameOfPackage, type PackageImport, withinSecret } from "../../core/rewrite/package-names.js";
import { dotted, type Name } from "../../core/rewrite/sdk.js";
import { isReference, type ProgramFile, textOf } from "../../core/rewrite/source-spans.js";

const IDENTIFIER = /^[A-Za-z_$][\w$]*$/;
const PULUMI = "@pulumi/pulumi";

/** Prints TypeScript and JavaScript. All of it parses under TypeScript 3.8, which Pulumi uses if a project has no other. */
export function typeScriptLanguage(packageName: string): Language {
  return {
    ...inBrackets({
      scalar: (value, file) => (typeof value === "string" ? quoted(value, file) : String(value ?? "undefined")),
      key: (name, file) => (IDENTIFIER.test(name) ? name : quoted(name, file)),
      padding: " ",
    }),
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
    readFunction(name, rule, resource, { file }) {
      const sdk = nameOfPackage(file, importOf(packageName, file));
      const pulumi = rule.secret ? nameOfPackage(file, importOf(PULUMI, file)) : undefined;
      if (!sdk || (rule.secret && !pulumi)) return undefined;
      const entries = Object.entries(rule.arguments).map(([key, output]) => `${key}: ${resource}.${output}`);
      const read = `${sdk.text}.${dotted(name)}({ ${entries.join(", ")} }, { parent: ${resource} }).${rule.result}`;
      return withinSecret({ ...sdk, text: read }, pulumi, "secret");
    },
    readSetting(setting, file) {
      const sdk = nameOfPackage(file, importOf(packageName, file));
      return sdk && { ...sdk, text: `${sdk.text}.config.${setting}${isJavaScript(file) ? "" : "!"}` };
    },
    readOutput(resource, output) {
      return isReference(resource) ? `${textOf(resource)}.${asPresent([output], resource.file)}` : undefined;
    },
    asJson(argument, file) {
      const pulumi = importedName(file, importOf(PULUMI, file));
      return pulumi ? { kind: "newCall", callee: `${pulumi}.jsonStringify`, argument } : undefined;
    },
    alias(token, file) {
      const entry = `aliases: [{ type: ${quoted(token, file)} }]`;
      return { entry, options: `{ ${entry} }` };
    },
    asPresent,
  };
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
