// What version 2 does differently. The two lists only steer the mix of cases: the twins alone say what was harmful.
// A behaviour may narrow the `edits` and `places` that it is combined with.
import { createHash } from "node:crypto";
import {
  addKit,
  addLookup,
  addRecord,
  DB,
  exportAddress,
  exportWhole,
  OPTIONS,
  POLICY,
  RENAMED,
  WRITES,
} from "./scenes.mjs";

const onTarget = (rule) => (draft) => draft.rules.push({ versions: "2", name: DB, ...rule });
const onOld = (rule) => onTarget({ versions: "1", ...rule });
const onBoth = (rule) => onTarget({ versions: "*", ...rule });
const check = (rule) => onTarget({ method: "Check", ...rule });

/** A provider that spells an output anew does so in every answer, so a refresh can show it. */
const respells = (name, set) => onTarget({ name, method: ["Read", ...WRITES], set });

function behaviour(steps, limits = {}) {
  function arrange(draft) {
    for (const step of steps) step(draft);
  }
  return { arrange, ...limits };
}

const option = (name, code) => (draft) => {
  draft.resources.db.options[name] = code;
};
const input = (name, code) => (draft) => {
  draft.resources.db.inputs[name] = code;
};
const bySdk = (before, after) => `isNewSdk ? ${after} : ${before}`;
const dropsOption = (name) => option(name, bySdk(OPTIONS[name], "undefined"));
const addsOption = (name) => option(name, bySdk("undefined", OPTIONS[name]));
const newSdkOutput = (draft) => draft.newSdkOutputs.push("note");
const labelLeavesSchema = (draft) => draft.droppedFromSchema.push("label");
const ignoresPassword = option("ignoreChanges", '["password"]');

function renamesChild({ resources }) {
  resources.db.name = bySdk('"db"', `"db${RENAMED}"`);
}

const sha256 = (text) => createHash("sha256").update(text).digest("hex");
const givesPolicy = input("policy", JSON.stringify(POLICY));
const OTHER_LAYOUT = JSON.stringify(JSON.parse(POLICY), null, 2);

/** Version 1 stores this for the policy. Version 2 holds what is stored against the input, letter by letter. */
const storesPolicyAs = (policy) => (draft) => {
  onOld({ method: WRITES, set: { policy } })(draft);
  onTarget({ againstOutput: "policy" })(draft);
};
const policyForcesNew = onTarget({ forcesNew: "policy" });

/** What is stored says something else than the program does, so to respell it would hide that from every later `up`. */
const storesOtherPolicy = (policy) => (draft) => {
  storesPolicyAs(policy)(draft);
  draft.outputsToKeep.push("db.policy");
};

/** Each version fills in `backups` in its own way, and the run has `--rewrite` to keep the old value. */
function changesDefault(draft) {
  draft.defaults = { 1: "weekly", 2: "never" };
  const leftOut = { name: [...DB, "extra"], method: "Check", when: { path: "inputs.backups", is: "absent" } };
  for (const [versions, value] of Object.entries(draft.defaults)) {
    draft.rules.push({ ...leftOut, versions, set: { "inputs.backups": value } });
  }
  draft.resources.db.kind = "plainWidget";
  draft.flags.push("--rewrite");
}

const RESIZED = { edits: ["resize the database"] };
const REPLACED = { edits: ["replace the database"] };
const ADDED = { edits: ["add a resource", "import a resource"] };
/** An edit that writes the database anyway would hide, for one `up`, that the target always wants to. */
const UNTOUCHED = { edits: ["none", "tag the network", "rename the database", "switch an option", "add a resource"] };
const ON_PROVIDER = { places: ["on an explicit provider"] };
const HIDDEN = {
  edits: ["tag the network", "replace the network"],
  places: ["on an explicit provider", "inside apply"],
};
/** No edit here touches an option, which could cancel out what the component does. */
const COMPONENT = { edits: ["none", "tag the network", "add a resource"], places: ["in a component"] };

export const HARMLESS = {
  "nothing differs": behaviour([]),
  "nothing differs behind an unknown": behaviour([addRecord], HIDDEN),
  "Check adds a blank default": behaviour([
    check({ set: { "inputs.public": false } }),
    onTarget({ unchanged: "public" }),
  ]),
  "Check adds a default that Diff overlooks": behaviour(
    [check({ set: { "inputs.mode": "auto" } }), onTarget({ unchanged: "mode" })],
    { edits: ["none", "tag the network", "remove the cache"] },
  ),
  "Check marks an input secret": behaviour([check({ secret: "inputs.tier" })]),
  "CheckConfig adds a setting": behaviour(
    [onTarget({ name: "cluster", method: "CheckConfig", set: { "inputs.retries": "3" } })],
    ON_PROVIDER,
  ),
  // With nothing at all in the target's preview the tool takes no baseline, and could not know of this.
  "Diff no longer asks for a needless update": behaviour([onOld({ update: "tier" })], {
    edits: ["add a resource", "remove the cache"],
    places: ["at the top", "in a component"],
  }),
  "Diff would replace for an input that stays": behaviour([onTarget({ forcesNew: "password" })]),
  "Read adds an output": behaviour([onTarget({ set: { note: "new" } })]),
  "Read respells an output": behaviour([respells(DB, { label: "FIRST" })]),
  "Read drops an output that the schema drops": behaviour([onTarget({ remove: "label" }), labelLeavesSchema]),
  "Read drops an output on both": behaviour([onBoth({ remove: "label" })]),
  "Read gives a new id on both": behaviour([onBoth({ id: "moved" })]),
  "Read finds nothing on both": behaviour([onBoth({ notFound: true })]),
  "Read fails on both, in other words": behaviour([
    onOld({ method: "Read", fail: "403: permission denied" }),
    onTarget({ method: "Read", fail: "the caller may not read this (Forbidden)" }),
  ]),
  "Read would spoil a published component's child": behaviour([
    addKit,
    onTarget({ name: "kit-widget", set: { "inputs.size": "1", size: "1" } }),
  ]),
  "the SDK has a new optional output": behaviour([exportWhole, newSdkOutput]),
  "a component sets timeouts": behaviour([addsOption("customTimeouts")], COMPONENT),
  "a component adds dependsOn": behaviour([addsOption("dependsOn")], COMPONENT),
  "a component renames its child, with an alias": behaviour(
    [renamesChild, option("aliases", bySdk("undefined", '[{ name: "db" }]'))],
    COMPONENT,
  ),
  "Diff wants nothing for a blank": behaviour([storesPolicyAs(""), policyForcesNew]),
  "Diff wants the text for a digest": behaviour([givesPolicy, storesPolicyAs(sha256(POLICY)), policyForcesNew]),
  "Diff wants JSON in another layout": behaviour([givesPolicy, storesPolicyAs(OTHER_LAYOUT), policyForcesNew]),
  "Diff wants another layout of JSON that is edited": behaviour([givesPolicy, storesPolicyAs(OTHER_LAYOUT)], {
    edits: ["reorder the policy"],
  }),
  "Check has a new default, under --rewrite": behaviour([changesDefault], {
    edits: ["none", "tag the network", "resize the database", "replace the database", "remove the cache"],
  }),
};

export const RISKY = {
  "Check adds a default": behaviour([check({ set: { "inputs.public": true } })]),
  "Check adds a default behind an unknown": behaviour([check({ set: { "inputs.public": true } })], HIDDEN),
  "Check adds a default to an undeployed resource": behaviour(
    [check({ name: "extra", set: { "inputs.public": true } })],
    ADDED,
  ),
  "Check adds a default to a replacement": behaviour(
    [check({ set: { "inputs.public": true } }), onTarget({ unchanged: "public" })],
    REPLACED,
  ),
  "Check changes an input": behaviour([check({ set: { "inputs.tier": "gold" } })]),
  "Check drops an input": behaviour([check({ remove: "inputs.tier" })]),
  "Check unmarks a secret": behaviour([check({ reveal: { "inputs.password": "inputs.password" } })]),
  "Check copies a secret into plain text": behaviour([
    check({ reveal: { "inputs.password": "inputs.login" } }),
    onTarget({ unchanged: "login" }),
  ]),
  "Check fails": behaviour([check({ fail: "tier is no longer supported" })]),

  "Diff updates": behaviour([onTarget({ update: "tier" })], UNTOUCHED),
  "Diff replaces": behaviour([onTarget({ replace: "tier" })], UNTOUCHED),
  "Diff replaces behind an unknown": behaviour([onTarget({ replace: "tier" })], HIDDEN),
  "Diff replaces in place of an update": behaviour([onTarget({ forcesNew: "size" })], RESIZED),
  "Diff deletes before it replaces": behaviour([onTarget({ deleteFirst: true })], REPLACED),
  "Diff overlooks an edit": behaviour([onTarget({ unchanged: "size" })], RESIZED),
  "DiffConfig replaces the provider": behaviour(
    [onTarget({ name: "cluster", method: "DiffConfig", replace: "endpoint" })],
    { ...ON_PROVIDER, ...UNTOUCHED },
  ),

  "Read drops an output": behaviour([addRecord, onTarget({ remove: "address" })]),
  "Read drops a secret output": behaviour([onTarget({ remove: "token" })]),
  "Read drops an ignored password": behaviour([ignoresPassword, onTarget({ remove: ["inputs.password", "password"] })]),
  "Read masks a secret": behaviour([onTarget({ set: { token: "********" }, secret: "token" })]),
  "Read masks a secret on both, in other words": behaviour([
    onOld({ set: { token: "(hidden)" }, secret: "token" }),
    onTarget({ set: { token: "********" }, secret: "token" }),
  ]),
  "Read respells an input": behaviour([onTarget({ set: { "inputs.tier": "BASIC", tier: "BASIC" } })]),
  "Read respells an ignored input": behaviour([
    option("ignoreChanges", '["tier"]'),
    onTarget({ set: { "inputs.tier": "BASIC", tier: "BASIC" } }),
  ]),
  "Read respells a stack output": behaviour([exportAddress, respells(DB, { address: "DB.example." })]),
  "Read respells an output that an edit makes unknown": behaviour(
    [addRecord, respells(DB, { address: "DB.example." })],
    RESIZED,
  ),
  "Read respells what a lookup finds": behaviour([addLookup, respells("image", { address: "IMAGE.example." })]),
  "Read fills a new output of an exported resource": behaviour([
    exportWhole,
    newSdkOutput,
    respells(DB, { note: "new" }),
  ]),
  "Read unmarks a secret": behaviour([onTarget({ reveal: { token: "token" } })]),
  "Read copies a secret into plain text": behaviour([onTarget({ reveal: { password: "connection" } })]),
  "Read gives a new id": behaviour([onTarget({ id: "moved" })]),
  "Read finds nothing": behaviour([onTarget({ notFound: true })]),
  "Read fails": behaviour([onTarget({ method: "Read", fail: "cannot decode the state" })]),

  "a component drops protect": behaviour([dropsOption("protect")], COMPONENT),
  "a component drops retainOnDelete": behaviour([dropsOption("retainOnDelete")], COMPONENT),
  "a component adds deletedWith": behaviour([addsOption("deletedWith")], COMPONENT),
  "a component drops additionalSecretOutputs": behaviour([dropsOption("additionalSecretOutputs")], {
    ...COMPONENT,
    ...RESIZED,
  }),
  "a component adds deleteBeforeReplace": behaviour([addsOption("deleteBeforeReplace")], { ...COMPONENT, ...REPLACED }),
  "a component adds replaceOnChanges": behaviour([addsOption("replaceOnChanges")], { ...COMPONENT, ...RESIZED }),
  "a component changes an input": behaviour([input("tier", bySdk('"basic"', '"gold"'))], COMPONENT),
  "a component renames its child": behaviour([renamesChild], COMPONENT),

  "Diff finds a value that only looks blank": behaviour([storesOtherPolicy("false")], UNTOUCHED),
  "Diff finds the digest of another text": behaviour([givesPolicy, storesOtherPolicy(sha256(`${POLICY}.`))], UNTOUCHED),
  "Diff finds JSON with a list in another order": behaviour(
    [givesPolicy, storesOtherPolicy('{"allow":["write","read"],"version":1}')],
    UNTOUCHED,
  ),
  "Check has a new default for an undeployed resource, under --rewrite": behaviour([changesDefault], {
    edits: ["add a resource"],
  }),
  "Check has a new default and changes an input, under --rewrite": behaviour([
    changesDefault,
    check({ set: { "inputs.tier": "gold" } }),
  ]),
};
