// A stand-in for a component package's plugin, such as that of awsx. The engine calls it to construct each component, and
// it makes one resource in that, on the version of a provider that it was built with.
// Usage: remote-component.cjs VERSION CHILD_TYPE CHILD_VERSION ENGINE_ADDRESS
const pulumi = require("@pulumi/pulumi");

const [version, childType, childVersion, ...engineArguments] = process.argv.slice(2);

async function construct(name, type, inputs, options) {
  const component = new pulumi.ComponentResource(type, name, {}, options);
  const child = new pulumi.CustomResource(childType, `${name}-child`, inputs, {
    parent: component,
    version: childVersion,
  });
  component.registerOutputs({ childId: child.id });
  return { urn: component.urn, state: { childId: child.id } };
}

pulumi.provider.main({ version, construct }, engineArguments);

// Plugins get a process group of their own, so nothing else ends one whose engine was killed.
const engine = process.ppid;
setInterval(() => process.ppid !== engine && process.exit(), 250);
