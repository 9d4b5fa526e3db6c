// A stand-in for the analyzer plugin that runs a policy pack. Its policies are data, in the pack's policies.json.
// Usage: policy-pack.cjs ENGINE_ADDRESS PACK_FOLDER
const { readFileSync } = require("node:fs");
const { AnalyzerService } = require("@pulumi/pulumi/proto/analyzer_grpc_pb");
const messages = require("@pulumi/pulumi/proto/analyzer_pb");
const { PluginInfo } = require("@pulumi/pulumi/proto/plugin_pb");
const { Empty } = require("google-protobuf/google/protobuf/empty_pb");
const serve = require("./serve.cjs");

// The engine starts the plugin in the pack's folder.
const { name: packName, policies } = JSON.parse(readFileSync("policies.json", "utf8"));

function toDiagnostic({ name, level, message }) {
  return new messages.AnalyzeDiagnostic()
    .setPolicyname(name)
    .setPolicypackname(packName)
    .setPolicypackversion("1.0.0")
    .setMessage(message)
    .setEnforcementlevel(messages.EnforcementLevel[level.toUpperCase()]);
}

function responseFor(violated) {
  return new messages.AnalyzeResponse().setDiagnosticsList(violated.map(toDiagnostic));
}

function analyze(request) {
  const properties = request.getProperties().toJavaScript();
  return responseFor(policies.filter(({ forbids }) => forbids in properties));
}

serve(AnalyzerService, {
  getPluginInfo: () => new PluginInfo().setVersion("1.0.0"),
  getAnalyzerInfo: () => new messages.AnalyzerInfo().setName(packName).setVersion("1.0.0"),
  configure: () => new Empty(),
  remediate: () => new messages.RemediateResponse(),
  analyze,
  analyzeStack: () => responseFor([]),
});
