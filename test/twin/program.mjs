// Writes a draft out as a Node program, and gives the schema of its provider.
import { COMPUTED } from "./scenes.mjs";

/** Each resource comes after those that it may refer to. */
const ORDER = ["net", "cache", "kit", "image", "stale", "app", "cluster", "db", "dns", "extra"];

const CONSTRUCTORS = {
  widget: (name, inputs, options) => `widget(${name}, ${inputs}, ${options})`,
  // The rewriter can edit only the inputs that are written where the resource is made.
  plainWidget: (name, inputs, options) => `new acme.Widget(${name}, { ...outputs, ${inputs.slice(2)}, ${options})`,
  provider: (name, inputs, options) => `new acme.Provider(${name}, ${inputs}, ${options})`,
  component: (name, inputs, options) =>
    `new pulumi.ComponentResource("twin:index:App", ${name}, ${inputs}, ${options})`,
  kit: (name, inputs, options) => `new (require("kit").Kit)(${name}, ${inputs}, ${options})`,
};

function objectOf(fields) {
  const pairs = Object.entries(fields).map(([key, code]) => `${key}: ${code}`);
  return pairs.length > 0 ? `{ ${pairs.join(", ")} }` : "{}";
}

const declared = (outputs) => objectOf(Object.fromEntries(outputs.map((output) => [output, "undefined"])));

function statementOf(variable, { kind, name = `"${variable}"`, inputs, options, madeAfter }) {
  const made = CONSTRUCTORS[kind](name, objectOf(inputs), objectOf(options));
  return `const ${variable} = ${madeAfter ? `${madeAfter}.apply(() => ${made})` : made};`;
}

/** A widget declares its outputs as a generated SDK's class does. With the option `id`, it is what `.get()` makes. */
export function sourceOf({ resources, exports, newSdkOutputs }) {
  const statements = ORDER.filter((name) => name in resources).map((name) => statementOf(name, resources[name]));
  return `const pulumi = require("@pulumi/pulumi");
const acme = require("@pulumi/acme");

const isNewSdk = acme.version !== "1.0.0";
const outputs = ${declared(COMPUTED)};
if (isNewSdk) Object.assign(outputs, ${declared(newSdkOutputs)});
const widget = (name, inputs, options) => new acme.Widget(name, { ...outputs, ...inputs }, options);

${statements.join("\n")}
module.exports = ${objectOf(exports)};
`;
}

const TEXT_INPUTS = ["tier", "zone", "password", "network", "image", "target", "tag", "policy"];

export function schemaOf({ droppedOutputs = [], defaultBackups } = {}) {
  const texts = (names) => Object.fromEntries(names.map((name) => [name, { type: "string" }]));
  const backups = { type: "string", default: defaultBackups };
  const inputProperties = { size: { type: "number" }, backups, ...texts(TEXT_INPUTS) };
  const computed = COMPUTED.filter((output) => !droppedOutputs.includes(output));
  const properties = { ...inputProperties, ...texts(computed) };
  return { resources: { "acme:index:Widget": { inputProperties, properties } } };
}
