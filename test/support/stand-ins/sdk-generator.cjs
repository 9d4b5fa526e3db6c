// A stand-in for the SDK generators inside the Node and Python hosts. It is given a bridged provider's real schema,
// and writes an SDK that describes itself as a generated one does. Only the Node SDK has the provider's resources.
const { mkdirSync, writeFileSync } = require("node:fs");
const { dirname, join } = require("node:path");
const { LanguageRuntimeService } = require("@pulumi/pulumi/proto/language_grpc_pb");
const { GeneratePackageResponse } = require("@pulumi/pulumi/proto/language_pb");
const { PluginInfo } = require("@pulumi/pulumi/proto/plugin_pb");
const nodeSdkOf = require("./node-sdk.cjs");
const serve = require("./serve.cjs");

/** A real SDK compiles itself into `bin` when it is installed, and deletes nothing there. A test can count that. */
const BUILD = {
  postinstall: 'mkdir -p bin && cp -R resources/. bin && { test -z "$BUILD_LOG" || echo built >> "$BUILD_LOG"; }',
};

function nodeLayout(schema, plugin) {
  const { name, version } = schema;
  const manifest = { name: `@pulumi/${name}`, version, main: "bin/index.js", scripts: BUILD, pulumi: plugin };
  const compiled = Object.entries({ ...nodeSdkOf(schema), [`since-${version}.js`]: "" });
  return {
    "package.json": JSON.stringify(manifest),
    ...Object.fromEntries(compiled.map(([path, content]) => [`resources/${path}`, content])),
  };
}

const LAYOUTS = {
  nodejs: nodeLayout,
  python: ({ name, version }, plugin) => ({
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
  const schema = JSON.parse(request.getSchema());
  const { name, version, parameterization } = schema;
  const value = parameterization.parameter;
  const plugin = { resource: true, ...parameterization.baseProvider, parameterization: { name, version, value } };
  for (const [path, content] of Object.entries(LAYOUTS[language](schema, plugin))) {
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
