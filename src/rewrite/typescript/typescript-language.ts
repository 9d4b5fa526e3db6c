import { inBrackets, type Language, quoted } from "../../core/rewrite/language.js";
import { dotted } from "../../core/rewrite/sdk.js";

const IDENTIFIER = /^[A-Za-z_$][\w$]*$/;
const PULUMI_IMPORT = /^(?:import \* as (\w+) from |const (\w+) = require\()["']@pulumi\/pulumi["']/m;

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
    asJson(argument, { text }) {
      const [, imported, required] = PULUMI_IMPORT.exec(text.trimStart()) ?? [];
      const pulumi = imported ?? required;
      return pulumi ? { kind: "newCall", callee: `${pulumi}.jsonStringify`, argument } : undefined;
    },
    alias(token, file) {
      const entry = `aliases: [{ type: ${quoted(token, file)} }]`;
      return { entry, options: `{ ${entry} }` };
    },
    asPresent(path, file) {
      const isJavaScript = file.path.endsWith("js");
      const [output] = path;
      return isJavaScript ? dotted(path) : `${output}.apply((${output}) => ${dotted(path)}!)`;
    },
  };
}
