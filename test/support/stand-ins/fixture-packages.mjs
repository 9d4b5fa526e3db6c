// Packages for the registry stand-in. They find @pulumi/pulumi through NODE_PATH, which keeps installs instant.
import nodeSdkOf from "./node-sdk.cjs";

const SDK = `const pulumi = require("@pulumi/pulumi");
const { version, pulumi: { name: provider } } = require("./package.json");

class Resource extends pulumi.CustomResource {
  constructor(type, name, properties = {}, options = {}) {
    super(type, name, properties, { version, ...options });
  }
}

class Widget extends Resource {
  constructor(name, properties, options) {
    super(provider + ":index:Widget", name, properties, options);
  }
}

class Provider extends pulumi.ProviderResource {
  constructor(name, settings = {}, options = {}) {
    super(provider, name, settings, { version, ...options });
  }
}

module.exports = { version, Resource, Widget, Provider };
`;

const COMPONENT = `const pulumi = require("@pulumi/pulumi");
const { dependencies } = require("./package.json");
const sdk = require(Object.keys(dependencies)[0]);

exports.Kit = class extends pulumi.ComponentResource {
  constructor(name, properties, options) {
    super("kit:index:Kit", name, {}, options);
    this.widget = new sdk.Widget(name + "-widget", properties, { parent: this });
    this.registerOutputs();
  }
};
`;

/** With a `schema`, the SDK has its resources and their declarations. Without one, it takes any type and any input. */
export function sdkPackage(provider, version, schema) {
  return {
    manifest: { name: `@pulumi/${provider}`, version, pulumi: { resource: true, name: provider, version } },
    files: schema ? nodeSdkOf({ name: provider, version, ...schema }) : { "index.js": SDK },
  };
}

/** A component library whose `Kit` holds one widget of the SDK that it depends on. */
export function componentPackage(name, version, dependencies) {
  return { manifest: { name, version, dependencies }, files: { "index.js": COMPONENT } };
}

const REMOTE_SDK = `const pulumi = require("@pulumi/pulumi");
const { version, pulumi: { name: provider } } = require("./package.json");

exports.Kit = class extends pulumi.ComponentResource {
  constructor(name, properties, options) {
    super(provider + ":index:Kit", name, properties, { version, ...options }, true);
  }
};
`;

/** The SDK of a component package that runs as a plugin. Like awsx, it depends on a range from the version that it pins. */
export function remoteComponentPackage(name, version, provider, pinned) {
  const { manifest } = sdkPackage(name, version);
  return {
    manifest: { ...manifest, dependencies: { [`@pulumi/${provider}`]: `^${pinned}` } },
    files: { "index.js": REMOTE_SDK },
  };
}
