// A stand-in for any provider plugin at any version: honest, until a rule says otherwise.
// Usage: provider.cjs NAME VERSION STORE_FOLDER
const { isDeepStrictEqual } = require("node:util");
const { PluginInfo } = require("@pulumi/pulumi/proto/plugin_pb");
const { ResourceProviderService } = require("@pulumi/pulumi/proto/provider_grpc_pb");
const messages = require("@pulumi/pulumi/proto/provider_pb");
const { Empty } = require("google-protobuf/google/protobuf/empty_pb");
const { Struct } = require("google-protobuf/google/protobuf/struct_pb");
const { edit, enforce, list } = require("./rules.cjs");
const serve = require("./serve.cjs");
const openStore = require("./store.cjs");
const { plain } = require("./values.cjs");

const [provider, version, folder] = process.argv.slice(2);
// Only a throwaway backend is run without backups.
const backend = process.env.PULUMI_DIY_BACKEND_DISABLE_CHECKPOINT_BACKUPS ? "rehearsal" : "real";
const store = openStore(folder);
let config = {};

const decode = (struct) => struct?.toJavaScript() ?? {};
const encode = (value) => Struct.fromJavaScript(value);

/** Logs a call, without its values, and lets the rules act on it. */
async function receive(method, request, properties = {}) {
  const urn = request.getUrn?.() || undefined;
  const [stack, , types, ...name] = urn?.slice("urn:pulumi:".length).split("::") ?? [];
  const entry = {
    provider,
    version,
    method,
    urn,
    stack,
    type: types?.split("$").pop(),
    name: urn && name.join("::"),
    preview: request.getPreview?.() ?? false,
    backend,
    backendUrl: process.env.PULUMI_BACKEND_URL,
    pid: process.pid,
  };
  store.log(entry);
  const call = { ...entry, id: request.getId?.(), config, inputs: {}, outputs: {}, ...properties };
  call.rules = await enforce(store, call).catch((error) => {
    store.note({ method, urn, refused: true });
    throw error;
  });
  return call;
}

/** Notes a real create, update or delete with its values, before any rule has edited them. */
function noteWrite({ preview, method, urn, id, config, inputs, outputs }, oldInputs) {
  if (!preview) store.note({ method, urn, id, config, inputs, outputs, oldInputs });
}

function applyEdits(call) {
  for (const rule of call.rules) edit(rule, call);
}

async function check(method, request) {
  const call = await receive(method, request, { inputs: decode(request.getNews()) });
  applyEdits(call);
  return new messages.CheckResponse().setInputs(encode(call.inputs));
}

async function diff(method, request) {
  const call = await receive(method, request, {
    inputs: decode(request.getNews()),
    outputs: decode(request.getOlds()),
  });
  const [before, after] = [plain(decode(request.getOldInputs())), plain(call.inputs)];
  const { Kind } = messages.PropertyDiff;
  const kinds = new Map();
  for (const key of Object.keys({ ...before, ...after })) {
    if (key.startsWith("__") || isDeepStrictEqual(before[key] ?? null, after[key] ?? null)) continue;
    kinds.set(key, before[key] == null ? Kind.ADD : after[key] == null ? Kind.DELETE : Kind.UPDATE);
  }
  const pathsOf = (effect) => call.rules.flatMap((rule) => list(rule[effect]));
  const stored = plain(call.outputs);
  for (const key of pathsOf("againstOutput")) {
    if (isDeepStrictEqual(stored[key] ?? null, after[key] ?? null)) kinds.delete(key);
    else kinds.set(key, Kind.UPDATE);
  }
  for (const key of pathsOf("unchanged")) kinds.delete(key);
  const replaced = [...pathsOf("replace"), ...pathsOf("forcesNew").filter((key) => kinds.has(key))];
  for (const path of pathsOf("update")) kinds.set(path, Kind.UPDATE);
  for (const path of replaced) kinds.set(path, Kind.UPDATE_REPLACE);

  const { DIFF_NONE, DIFF_SOME } = messages.DiffResponse.DiffChanges;
  const topKeys = (paths) => [...new Set(paths.map((path) => path.split(/[.[]/)[0]))];
  const response = new messages.DiffResponse().setChanges(kinds.size > 0 ? DIFF_SOME : DIFF_NONE);
  for (const [path, kind] of kinds) {
    const isInputDiff = path in before && !pathsOf("againstOutput").includes(path);
    response.getDetaileddiffMap().set(path, new messages.PropertyDiff().setKind(kind).setInputdiff(isInputDiff));
  }
  return response
    .setHasdetaileddiff(true)
    .setDeletebeforereplace(call.rules.some((rule) => rule.deleteFirst))
    .setDiffsList(topKeys([...kinds.keys()]))
    .setReplacesList(topKeys(replaced));
}

/** The outputs of a create or an update, which the cloud keeps unless this is a preview. */
function write(call) {
  call.outputs = { ...call.outputs, ...structuredClone(call.inputs) };
  applyEdits(call);
  const { id, stack, type, name, inputs, outputs } = call;
  if (!call.preview) store.save({ id, stack, type, name, inputs, outputs });
  return encode(outputs);
}

async function create(request) {
  const call = await receive("Create", request, { inputs: decode(request.getProperties()) });
  noteWrite(call);
  call.id = call.preview ? "" : store.newId(`${call.stack}-${call.name}`);
  return new messages.CreateResponse().setProperties(write(call)).setId(call.id);
}

async function update(request) {
  const properties = { inputs: decode(request.getNews()), outputs: decode(request.getOlds()) };
  const call = await receive("Update", request, properties);
  const oldInputs = decode(request.getOldInputs());
  noteWrite(call, oldInputs);
  for (const key of Object.keys(oldInputs)) delete call.outputs[key];
  return new messages.UpdateResponse().setProperties(write(call));
}

async function read(request) {
  const properties = { inputs: decode(request.getInputs()), outputs: decode(request.getProperties()) };
  const call = await receive("Read", request, properties);
  const found = store.resource(call.id);
  const isImport = Object.keys({ ...call.inputs, ...call.outputs }).length === 0;
  // A resource that the cloud never heard of exists if it has state, so that tests can import made-up states.
  if (found ? found.gone : isImport) return new messages.ReadResponse();
  if (isImport) Object.assign(call, { inputs: found.inputs, outputs: found.outputs });
  for (const [key, value] of Object.entries(found?.drift ?? {})) {
    call.outputs[key] = value;
    if (key in call.inputs) call.inputs[key] = structuredClone(value);
  }
  applyEdits(call);
  if (!call.id) return new messages.ReadResponse();
  return new messages.ReadResponse().setId(call.id).setInputs(encode(call.inputs)).setProperties(encode(call.outputs));
}

async function remove(request) {
  const call = await receive("Delete", request, { outputs: decode(request.getProperties()) });
  noteWrite(call);
  store.save({ ...store.resource(call.id), id: call.id, gone: true });
  return new Empty();
}

/** Every function answers with its arguments. */
async function invoke(request) {
  const inputs = decode(request.getArgs());
  const call = await receive("Invoke", request, { inputs, outputs: structuredClone(inputs) });
  applyEdits(call);
  return new messages.InvokeResponse().setReturn(encode(call.outputs));
}

async function configure(request) {
  config = decode(request.getArgs());
  await receive("Configure", request);
  return new messages.ConfigureResponse().setAcceptsecrets(true).setAcceptresources(true).setSupportspreview(true);
}

async function getSchema(request) {
  await receive("GetSchema", request);
  const schema = { name: provider, version, ...store.schemaOf(provider, version) };
  return new messages.GetSchemaResponse().setSchema(JSON.stringify(schema));
}

serve(ResourceProviderService, {
  getPluginInfo: () => new PluginInfo().setVersion(version),
  getSchema,
  checkConfig: (request) => check("CheckConfig", request),
  diffConfig: (request) => diff("DiffConfig", request),
  configure,
  invoke,
  check: (request) => check("Check", request),
  diff: (request) => diff("Diff", request),
  create,
  read,
  update,
  delete: remove,
  cancel: () => new Empty(),
});
