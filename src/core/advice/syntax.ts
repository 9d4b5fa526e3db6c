import { type Json, own } from "../json.js";

/** How a language writes the lines that advice prints. Paths and the names of resources are given in quotes. */
export interface Syntax {
  /** `undefined` for a value that needs the name of a type. */
  literal(value: Json): string | undefined;
  property(name: string, literal: string): string;
  ignoreChanges(path: string): string;
  /** An option for a component, which changes one resource within it. Absent where that takes more than a line. */
  transformInput?(resource: string, input: string, literal: string): string;
  transformIgnoreChanges?(resource: string, path: string): string;
}

const YAML: Syntax = {
  literal: (value) => JSON.stringify(value),
  property: (name, literal) => `${name}: ${literal}`,
  ignoreChanges: (path) => `ignoreChanges: [${path}]`,
};

const TYPESCRIPT: Syntax = {
  ...YAML,
  transformInput: (resource, input, literal) =>
    typeScriptTransform(resource, `props: { ...props, ${input}: ${literal} }, opts`),
  transformIgnoreChanges: (resource, path) =>
    typeScriptTransform(resource, `props, opts: pulumi.mergeOptions(opts, { ignoreChanges: [${path}] })`),
};

const PYTHON: Syntax = {
  literal: pythonLiteral,
  property: (name, literal) => `${name}=${literal}`,
  ignoreChanges: (path) => `ignore_changes=[${path}]`,
  transformInput: (resource, input, literal) =>
    pythonTransform(resource, `{**args.props, ${JSON.stringify(input)}: ${literal}}, args.opts`),
  transformIgnoreChanges: (resource, path) =>
    pythonTransform(resource, `args.props, args.opts.merge(pulumi.ResourceOptions(ignore_changes=[${path}]))`),
};

const SYNTAXES: Record<string, Syntax> = {
  nodejs: TYPESCRIPT,
  bun: TYPESCRIPT,
  python: PYTHON,
  go: { ...YAML, literal: goLiteral, ignoreChanges: (path) => `pulumi.IgnoreChanges([]string{${path}})` },
  dotnet: {
    literal: scalarLiteral,
    property: (name, literal) => `${name} = ${literal}`,
    ignoreChanges: (path) => `IgnoreChanges = { ${path} }`,
  },
  java: {
    literal: scalarLiteral,
    property: (name, literal) => `.${name}(${literal})`,
    ignoreChanges: (path) => `.ignoreChanges(${path})`,
  },
};

/** `language` is as Pulumi.yaml names its runtime. */
export function syntaxOf(language: string): Syntax {
  return own(SYNTAXES, language) ?? YAML;
}

function typeScriptTransform(resource: string, result: string): string {
  return `transforms: [({ name, props, opts }) => (name === ${resource} ? { ${result} } : undefined)]`;
}

function pythonTransform(resource: string, result: string): string {
  return `transforms=[lambda args: pulumi.ResourceTransformResult(${result}) if args.name == ${resource} else None]`;
}

function scalarLiteral(value: Json): string | undefined {
  return typeof value === "object" ? undefined : JSON.stringify(value);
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
