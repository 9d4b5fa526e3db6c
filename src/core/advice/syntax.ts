import { type Json, own } from "../json.js";

/** How a language writes the lines that advice prints. */
interface Syntax {
  /** `undefined` for a value that needs the name of a type. */
  literal(value: Json): string | undefined;
  property(name: string, literal: string): string;
  ignoreChanges(quotedPath: string): string;
}

const scalar = (value: Json): string | undefined => (typeof value === "object" ? undefined : JSON.stringify(value));

/** TypeScript's, which is also YAML. */
const USUAL: Syntax = {
  literal: (value) => JSON.stringify(value),
  property: (name, literal) => `${name}: ${literal}`,
  ignoreChanges: (path) => `ignoreChanges: [${path}]`,
};

const OTHERS: Record<string, Syntax> = {
  python: {
    literal: pythonLiteral,
    property: (name, literal) => `${name}=${literal}`,
    ignoreChanges: (path) => `ignore_changes=[${path}]`,
  },
  go: { ...USUAL, literal: goLiteral, ignoreChanges: (path) => `pulumi.IgnoreChanges([]string{${path}})` },
  dotnet: {
    literal: scalar,
    property: (name, literal) => `${name} = ${literal}`,
    ignoreChanges: (path) => `IgnoreChanges = { ${path} }`,
  },
  java: {
    literal: scalar,
    property: (name, literal) => `.${name}(${literal})`,
    ignoreChanges: (path) => `.ignoreChanges(${path})`,
  },
};

/** `language` is as Pulumi.yaml names its runtime. */
export function syntaxOf(language: string): Syntax {
  return own(OTHERS, language) ?? USUAL;
}

/** A property's name as a program in this language writes it. */
export function spelled(name: string, language: string): string {
  if (language === "python")
    return name.replace(/(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z](?!s(?![a-z]))[a-z])/g, "_").toLowerCase();
  return ["go", "dotnet"].includes(language) ? name.replace(/^./, (first) => first.toUpperCase()) : name;
}

function pythonLiteral(value: Json): string {
  const words: Record<string, string> = { true: "True", false: "False", null: "None" };
  return JSON.stringify(value).replace(/"(?:\\.|[^"\\])*"|true|false|null/g, (token) => own(words, token) ?? token);
}

function goLiteral(value: Json): string | undefined {
  const types: Record<string, string> = { string: "String", boolean: "Bool", number: "Float64" };
  const type = Number.isInteger(value) ? "Int" : own(types, typeof value);
  return type && `pulumi.${type}(${JSON.stringify(value)})`;
}
