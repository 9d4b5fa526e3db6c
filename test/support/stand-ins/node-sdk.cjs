// Writes a provider's Node SDK from its schema, as it is once compiled: declarations and code in the layout of Pulumi's
// generator. It covers the provider and the resources of the module `index`, and no functions.

const SCALARS = { string: "string", number: "number", integer: "number", boolean: "boolean" };

const nameOf = (token) => token.split(":").at(-1);
const fileOf = (name) => name[0].toLowerCase() + name.slice(1);
const lines = (texts) => `${texts.join("\n")}\n`;

/** `side` is `inputs` or `outputs`. */
function typeOf({ type, items, additionalProperties, $ref = "" }, side) {
  const inner = (shape) => (side === "inputs" ? `pulumi.Input<${typeOf(shape, side)}>` : typeOf(shape, side));
  if ($ref.startsWith("#/types/")) return `${side}.${nameOf($ref)}`;
  if (items) return `${inner(items)}[]`;
  if (additionalProperties) return `{ [key: string]: ${inner(additionalProperties)} }`;
  return SCALARS[type] ?? "any";
}

/** `declare` is given the name, the type and whether the property is required. */
function membersOf(properties = {}, required = [], side, declare) {
  return Object.entries(properties).flatMap(([name, property]) => {
    const { deprecationMessage } = property;
    const comment = deprecationMessage ? ["    /**", `     * @deprecated ${deprecationMessage}`, "     */"] : [];
    return [...comment, `    ${declare(name, typeOf(property, side), required.includes(name))};`];
  });
}

function interfaceOf(name, properties, required, side) {
  const declare = (member, type, isRequired) =>
    `${member}${isRequired ? "" : "?"}: ${side === "inputs" ? `pulumi.Input<${type}>` : type}`;
  return [`export interface ${name} {`, ...membersOf(properties, required, side, declare), "}"];
}

const importsFrom = (types) => [
  'import * as pulumi from "@pulumi/pulumi";',
  `import * as inputs from "${types}/input";`,
  `import * as outputs from "${types}/output";`,
];

function declarationsOf({ name, base, resource }) {
  const declare = (member, type, isRequired) =>
    `readonly ${member}: pulumi.Output<${type}${isRequired ? "" : " | undefined"}>`;
  return lines([
    ...importsFrom("./types"),
    `export declare class ${name} extends pulumi.${base} {`,
    ...membersOf(resource.properties, resource.required, "outputs", declare),
    `    constructor(name: string, args?: ${name}Args, opts?: pulumi.CustomResourceOptions);`,
    "}",
    ...interfaceOf(`${name}Args`, resource.inputProperties, resource.requiredInputs, "inputs"),
  ]);
}

/** Like a real SDK, the class drops every input that its schema lacks. */
function codeOf({ name, base, token, resource }) {
  const { inputProperties = {}, properties = {}, aliases = [] } = resource;
  const assignments = Object.keys({ ...properties, ...inputProperties }).map(
    (key) => `        resourceInputs["${key}"] = ${key in inputProperties ? `args?.${key}` : "undefined /*out*/"};`,
  );
  const secrets = Object.keys(properties).filter((key) => properties[key].secret);
  const aliasList = aliases.map(({ type }) => `{ type: "${type}" }`).join(", ");
  return `const pulumi = require("@pulumi/pulumi");
const utilities = require("./utilities");
class ${name} extends pulumi.${base} {
    constructor(name, args, opts) {
        const resourceInputs = {};
${assignments.join("\n")}
        opts = pulumi.mergeOptions({ version: utilities.getVersion() }, opts);
        opts = pulumi.mergeOptions(opts, { aliases: [${aliasList}] });
        opts = pulumi.mergeOptions(opts, { additionalSecretOutputs: ${JSON.stringify(secrets)} });
        super(${name}.__pulumiType, name, resourceInputs, opts, false, utilities.getPackage());
    }
}
exports.${name} = ${name};
${name}.__pulumiType = '${token}';
`;
}

function utilitiesOf({ name, version, parameterization }) {
  const reference = parameterization && {
    baseProviderName: parameterization.baseProvider.name,
    baseProviderVersion: parameterization.baseProvider.version,
    baseProviderDownloadUrl: "",
    packageName: name,
    packageVersion: version,
    base64Parameter: parameterization.parameter,
  };
  const registration = reference && `require("@pulumi/pulumi").runtime.registerPackage(${JSON.stringify(reference)})`;
  return lines([`exports.getVersion = () => "${version}";`, `exports.getPackage = () => ${registration};`]);
}

function typesOf({ types = {} }, side) {
  const interfaces = Object.entries(types).flatMap(([token, { properties, required }]) =>
    interfaceOf(nameOf(token), properties, required, side),
  );
  return lines([...importsFrom("../types"), ...interfaces]);
}

/** The SDK's files by path. `schema` is a package schema, with its `name` and `version`. */
module.exports = function nodeSdkOf(schema) {
  const { resources = {}, provider = {} } = schema;
  const classes = [
    { name: "Provider", base: "ProviderResource", token: schema.name, resource: provider },
    ...Object.entries(resources).map(([token, resource]) => ({
      name: nameOf(token),
      base: "CustomResource",
      token,
      resource,
    })),
  ];
  const exported = classes.flatMap(({ name }) => [
    `export { ${name}Args } from "./${fileOf(name)}";`,
    `export type ${name} = import("./${fileOf(name)}").${name};`,
    `export declare const ${name}: typeof import("./${fileOf(name)}").${name};`,
  ]);
  const files = {
    "index.d.ts": lines([...exported, 'import * as types from "./types";', "export { types, };"]),
    "index.js": lines(classes.map(({ name }) => `exports.${name} = require("./${fileOf(name)}").${name};`)),
    "utilities.js": utilitiesOf(schema),
    "types/index.d.ts": lines([
      'import * as input from "./input";',
      'import * as output from "./output";',
      "export { input, output, };",
    ]),
    "types/input.d.ts": typesOf(schema, "inputs"),
    "types/output.d.ts": typesOf(schema, "outputs"),
  };
  for (const each of classes) {
    files[`${fileOf(each.name)}.d.ts`] = declarationsOf(each);
    files[`${fileOf(each.name)}.js`] = codeOf(each);
  }
  return files;
};
