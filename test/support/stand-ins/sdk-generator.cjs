// A stand-in for the SDK generators inside the Node and Python hosts. It is given a bridged provider's real schema,
// and writes the smallest SDK that describes itself as a generated one does.
const { mkdirSync, writeFileSync } = require("node:fs");
const { dirname, join } = require("node:path");
const { LanguageRuntimeService } = require("@pulumi/pulumi/proto/language_grpc_pb");
const { GeneratePackageResponse } = require("@pulumi/pulumi/proto/language_pb");
const { PluginInfo } = require("@pulumi/pulumi/proto/plugin_pb");
const serve = require("./serve.cjs");

const NODE_SDK = `const pulumi = require("@pulumi/pulumi");
const { name, version, parameterization } = require("./package.json").pulumi;

exports.Resource = class extends pulumi.CustomResource {
  constructor(type, resourceName, properties) {
    super(type, resourceName, properties, {}, false, pulumi.runtime.registerPackage({
      baseProviderName: name,
      baseProviderVersion: version,
      baseProviderDownloadUrl: "",
      packageName: parameterization.name,
      packageVersion: parameterization.version,
      base64Parameter: parameterization.value,
    }));
  }
};
`;

/** A real SDK compiles itself into `bin` when it is installed, and deletes nothing there. */
const BUILD = { postinstall: "mkdir -p bin && cp resources/* bin" };

const LAYOUTS = {
  nodejs: (name, version, plugin) => ({
    "package.json": JSON.stringify({ name: `@pulumi/${name}`, version, scripts: BUILD, pulumi: plugin }),
    "index.js": NODE_SDK,
    [`resources/since-${version}.js`]: "",
  }),
  python: (name, version, plugin) => ({
    "pyproject.toml": `[build-system]
requires = ["flit_core<4"]
build-backend = "flit_core.buildapi"

[project]
name = "pulumi_${name}"
version = "${version}"
description = "A stand-in"
`,
    [`pulumi_${name}/__init__.py`]: `VERSION = "${version}"\n`,
    [`pulumi_${name}/pulumi-plugin.json`]: JSON.stringify(plugin),
  }),
};

const generatorFor = (language) => (request) => {
  const { name, version, parameterization } = JSON.parse(request.getSchema());
  const value = parameterization.parameter;
  const plugin = { resource: true, ...parameterization.baseProvider, parameterization: { name, version, value } };
  for (const [path, content] of Object.entries(LAYOUTS[language](name, version, plugin))) {
    const file = join(request.getDirectory(), path);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, content);
  }
  return new GeneratePackageResponse();
};

module.exports = generatorFor;

// Run as a program, it is a Python host that can do nothing else.
if (require.main === module)
  serve(LanguageRuntimeService, { getPluginInfo: () => new PluginInfo(), generatePackage: generatorFor("python") });
