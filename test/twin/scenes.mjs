// The parts of a deployed program. A draft holds each input and option as the code that gives it.
// Every case has a `net` that can always be read, a `db` that the target may treat differently, and a bystander, `cache`.

/** Every secret starts with this, so that a copy in clear is known wherever it turns up. */
export const SECRET_MARK = "s3cret";

/** A resource that takes this ending is still the same one, to the rules and to the comparison. */
export const RENAMED = "-renamed";
export const DB = ["db", `db${RENAMED}`];

/** What the provider computes. */
export const COMPUTED = ["address", "label", "serial", "token"];

/** What the cloud has before any deployment, by id. */
export const FOUND = {
  "found-image": { address: "image.example" },
  "found-cache": { size: 1, tier: "basic" },
  "found-extra": { size: 1 },
};

export const POLICY = '{"allow":["read","write"],"version":1}';

export const WRITES = ["Create", "Update"];

export const widget = (inputs, options = {}) => ({ kind: "widget", inputs, options });

export function firstDraft() {
  const common = { size: "1", tier: '"basic"', zone: '"a"' };
  return {
    resources: {
      net: widget({ ...common }),
      cache: widget({ size: "1", tier: '"basic"' }),
      db: widget({ ...common, password: `pulumi.secret("${SECRET_MARK}-password")` }),
    },
    exports: {},
    newSdkOutputs: [],
    droppedFromSchema: [],
    defaults: {},
    outputsToKeep: [],
    flags: [],
    drift: [],
    gone: [],
    rules: [
      { name: "net", method: WRITES, set: { address: "net.example" } },
      { name: DB, method: WRITES, set: { address: "db.example", label: "first", serial: "serial-1" } },
      { name: DB, method: "Create", set: { token: `${SECRET_MARK}-token` }, secret: "token" },
      { unknown: "address" },
      { forcesNew: "zone" },
    ],
  };
}

/** Where the database stands. The last three hang on an output that a pending change of `net` makes unknown. */
export const PLACES = {
  "at the top": () => {},
  "in a component": ({ resources }) => {
    resources.app = { kind: "component", inputs: {}, options: {} };
    resources.db.options.parent = "app";
  },
  "under the network": ({ resources }) => {
    resources.db.options.parent = "net";
  },
  "with an input from the network": ({ resources }) => {
    resources.db.inputs.network = "net.address";
  },
  "on an explicit provider": ({ resources }) => {
    resources.cluster = { kind: "provider", inputs: { endpoint: "net.address" }, options: {} };
    resources.db.options.provider = "cluster";
  },
  "inside apply": ({ resources }) => {
    resources.db.madeAfter = "net.address";
  },
};

/** Options of the database. `parent` and `provider` come with its place; `version` and `import` are extras. */
export const OPTIONS = {
  protect: "true",
  retainOnDelete: "true",
  deletedWith: "net",
  dependsOn: "[net]",
  ignoreChanges: '["password", "tier"]',
  replaceOnChanges: '["size"]',
  deleteBeforeReplace: "true",
  additionalSecretOutputs: '["serial"]',
  customTimeouts: '{ update: "5m", delete: "5m" }',
  aliases: '[{ name: "former-db" }]',
};

export function addRecord({ resources }) {
  resources.dns = widget({ target: "db.address" });
}

export function addLookup({ resources }) {
  resources.image = widget({}, { id: '"found-image"' });
  resources.db.inputs.image = "image.address";
}

export function addKit({ resources }) {
  resources.kit = { kind: "kit", inputs: { size: "1" }, options: {} };
}

export function exportAddress({ exports }) {
  exports.address = "db.address";
}

export function exportWhole({ exports }) {
  exports.database = "db";
}

function exportSecret({ exports }) {
  exports.token = "db.token";
}

function importCache({ resources }) {
  resources.cache.options.import = '"found-cache"';
}

function pinCache({ resources }) {
  resources.cache.options.version = '"1.0.0"';
}

export const EXTRAS = {
  record: { chance: 0.35, add: addRecord },
  lookup: { chance: 0.15, add: addLookup },
  kit: { chance: 0.1, add: addKit },
  "address as output": { chance: 0.3, add: exportAddress },
  "whole resource as output": { chance: 0.15, add: exportWhole },
  "secret as output": { chance: 0.15, add: exportSecret },
  import: { chance: 0.15, add: importCache },
  version: { chance: 0.06, add: pinCache },
};

/** The outputs that the program reads, such as `db.address`. */
export function outputsRead({ resources, exports, newSdkOutputs }) {
  const code = JSON.stringify([resources, exports]);
  const named = code.match(/\b(net|db|image)\.\w+/g) ?? [];
  if (!exports.database) return named;
  const whole = [...Object.keys(resources.db.inputs), ...COMPUTED, ...newSdkOutputs];
  return [...named, ...whole.map((output) => `db.${output}`)];
}
