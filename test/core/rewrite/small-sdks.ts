// Two releases of a small Node SDK, and the rules between them. The first has parts that were written by hand.
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { afterAll } from "vitest";
import { sourceOperation } from "../../../src/core/rules/source-operations.js";
import { runJob } from "../../../src/rewrite/run-job.js";
import { LANGUAGES } from "../../support/rewriting.js";

const HEAD = `import * as pulumi from "@pulumi/pulumi";
import * as other from "@pulumi/other";
import * as inputs from "./types/input";
`;
const TEXT = "pulumi.Input<string>";
const TEXTS = `pulumi.Input<${TEXT}[]>`;
const MAYBE = "string | undefined";
const FLAG = "pulumi.Input<boolean>";
const output = (name, type = "string") => `readonly ${name}: pulumi.Output<${type}>;`;
const fileOf = (name) => name[0].toLowerCase() + name.slice(1);

function resource(name, inputs, members = "", token = `acme:index:${name}`) {
  const base = name === "Provider" ? "ProviderResource" : "CustomResource";
  return {
    [`${fileOf(name)}.d.ts`]: `${HEAD}export declare class ${name} extends pulumi.${base} {
    ${members}
    constructor(name: string, args${/\w:/.test(inputs) ? "" : "?"}: ${name}Args, opts?: pulumi.CustomResourceOptions);
}
export interface ${name}Args {
    ${inputs}
}
${members.includes("static get") ? `export interface ${name}State { ${inputs} }` : ""}`,
    [`${fileOf(name)}.js`]: `${name}.__pulumiType = '${token}';`,
  };
}

const actions = (redirect) => `import * as pulumi from "@pulumi/pulumi";
import * as inputs from "./input";
export interface RedirectArgs { kind: pulumi.Input<"Redirect">; ${redirect} }
export interface RewriteArgs { kind: pulumi.Input<"Rewrite">; enableLogs?: boolean; expired?: ${TEXT}; }
`;

const provider = (settings) => resource("Provider", settings, output("project", "string | undefined"), "acme");

const zoneLookup = (zoneId) => ({
  "getZone.d.ts": `${HEAD}export declare function getZone(): Promise<GetZoneResult>;
export declare function getZoneOutput(): pulumi.Output<GetZoneResult>;
export interface GetZoneResult { readonly id: string; readonly ${zoneId}: string; }`,
  "getZone.js": 'runtime.invoke("acme:index:getZone")',
});

const callerLookup = (args) => ({
  "getCaller.d.ts": `${HEAD}export declare function getCaller(${args}opts?: pulumi.InvokeOptions): Promise<GetCallerResult>;
export declare function getCallerOutput(${args}opts?: pulumi.InvokeOptions): pulumi.Output<GetCallerResult>;
${args && "export interface GetCallerArgs { region?: string; }"}
export interface GetCallerResult { readonly id: string; }`,
  "getCaller.js": 'runtime.invoke("acme:index:getCaller")',
});

const IN_BOTH = {
  ...resource("Disk", `kind?: ${TEXT};`, "static get(name: string, id: string, state?: DiskState): Disk;"),
  ...resource("Namespace", `groupName: ${TEXT};`, output("name")),
  ...resource("Route", "actions: pulumi.Input<pulumi.Input<inputs.RedirectArgs | inputs.RewriteArgs>[]>;"),
  "types/index.d.ts": 'import * as input from "./input";\nexport { input };',
};

const OLD = {
  ...IN_BOTH,
  ...provider(`project?: ${TEXT}; account?: ${TEXT};`),
  ...zoneLookup("zoneId"),
  ...callerLookup(""),
  ...resource("Secret", `value: ${TEXT}; note?: ${TEXT};`, output("value") + output("note")),
  ...resource("Member", `role: ${TEXT}; project?: ${TEXT};`),
  ...resource("Script", `account?: ${TEXT};`),
  ...resource("Tunnel", `zone?: ${TEXT};`, output("zone") + output("token")),
  ...resource("Topic", `groupName?: ${TEXT}; namespaceName?: ${TEXT}; ownerName?: ${TEXT};`),
  ...resource("Machine", `size?: ${TEXT}; label?: ${TEXT};`),
  ...resource("Task", "containers: { [key: string]: inputs.ContainerArgs };"),
  ...resource("Gear", `size?: ${TEXT};`),
  ...resource("Settings", `zone: ${TEXT}; values?: pulumi.Input<inputs.Values>;`),
  ...resource("Pool", `label?: ${TEXT}; quotas?: inputs.PoolQuota[];`, output("name")),
  ...resource(
    "Addon",
    `conflicts?: ${TEXT}; token?: ${TEXT}; strategy?: ${TEXT}; mode?: inputs.AddonMode; shards?: number;`,
  ),
  ...resource(
    "Job",
    `schedules?: ${TEXTS}; zone?: ${TEXT}; port?: pulumi.Input<number>; vpc?: ${FLAG}; isPublic?: ${FLAG};
    variables?: pulumi.Input<{ [key: string]: ${TEXT} }>; tier?: ${TEXT}; triggers?: ${TEXTS};`,
  ),
  ...resource(
    "Gate",
    `/**\n * Defaults to \`allow\`.\n */\n effect?: ${TEXT};
    /**\n * Defaults to \`false\`.\n */\n legacy?: ${FLAG};
    /**\n * Defaults to \`30\` unless it is proxied.\n */\n ttl?: pulumi.Input<number>;
    labels?: pulumi.Input<{ [key: string]: any }>; timeout?: ${TEXT}; ids?: ${TEXT}; pushers?: ${TEXTS};`,
  ),
  ...resource(
    "Policy",
    `includes?: inputs.Conditions[]; headers?: inputs.Header[]; scopes?: pulumi.Input<{ [key: string]: ${TEXT} }>;
    hosts?: ${TEXTS}; mirrors?: ${TEXTS};
    texts?: { [key: string]: ${TEXT} }; secrets?: { [key: string]: ${TEXT} };`,
  ),
  ...resource("Vault", `readers?: pulumi.Input<{ [key: string]: any }>; tier?: ${TEXT};`),
  "tier.d.ts": 'export declare const Tier: { readonly Free: "Free"; readonly Paid: "Paid"; };',
  "config/index.d.ts": "export declare const project: string | undefined;\nexport declare const account: string;",
  "types/input.d.ts": `${actions("enableLogs?: boolean; expired?: string;")}export interface ContainerArgs { name?: string; image: string; }
export interface Values { ssl?: ${TEXT}; alwaysOn?: ${TEXT}; minify?: boolean; other?: string; header?: ValuesHeader; }
export interface ValuesHeader { maxAge?: number; preload?: boolean; }
export interface PoolQuota { size: number; }
export interface Conditions { emails?: ${TEXTS}; everyone?: boolean; }
export interface Header { name: string; value: string; }
export interface AddonMode { shards?: number; }`,
  "cluster.d.ts": `${HEAD}export interface Build { context?: ${TEXT}; flags?: string[]; cache?: boolean | Cache; }
export interface Cache { images?: pulumi.Input<string[]>; }
export interface Login { server: ${TEXT}; password: ${TEXT}; }
export interface BaseOptions { dashboard?: boolean; login?: pulumi.Input<Login>; }
export interface ClusterOptions extends BaseOptions { build?: pulumi.Input<Build>; }
export declare class Cluster extends pulumi.ComponentResource {
    readonly firewall: other.Firewall;
    readonly issuer?: { url: pulumi.Output<string> };
    readonly client: string;
    readonly stack: string;
    constructor(name: string, args?: ClusterOptions, opts?: pulumi.ComponentResourceOptions);
    getConfig(user: string): pulumi.Output<string>;
}`,
  "image.d.ts": `${HEAD}import { Build } from "./cluster";
export interface ImageArgs { tag: ${TEXT}; source: pulumi.Input<string | Build>; }
export declare class Image extends pulumi.ComponentResource { constructor(name: string, args: ImageArgs); }`,
  "image.js": 'class Image extends Base {\n  constructor() {\n    super("acme:index:Image", name);\n',
  "cluster.js": 'class Cluster extends Base {\n  constructor() {\n    const type = "acme:index:Cluster";\n',
};

const TARGET = {
  ...IN_BOTH,
  ...provider(`project?: ${TEXT};`),
  ...zoneLookup("zoneId?"),
  ...callerLookup("args?: GetCallerArgs, "),
  ...resource("Secret", `value?: ${TEXT}; note?: ${TEXT};`, output("value", MAYBE) + output("note", MAYBE)),
  ...resource("Member", `role: ${TEXT}; project: ${TEXT};`),
  ...resource("Script", `account: ${TEXT};`),
  ...resource("Tunnel", `zone?: ${TEXT};`, output("zone")),
  ...resource("Topic", `namespaceId: ${TEXT};`),
  ...resource("Machine", `/** Possible values are \`Small\` and \`Large_V2\`. */\n size?: ${TEXT}; label?: ${TEXT};`),
  ...resource("Task", "containers: { [key: string]: inputs.ContainerArgs };"),
  ...resource("Image", `tag: ${TEXT}; source: pulumi.Input<inputs.Build>;`),
  ...resource("Cog", `size?: ${TEXT};`),
  ...resource("Setting", `zone: ${TEXT}; key: string; value: any;`),
  ...resource("Pool", `label?: ${TEXT};`, output("name")),
  ...resource("Limits", `poolName: ${TEXT}; quotas: inputs.LimitsQuota[];`),
  ...resource("Addon", `onCreate?: ${TEXT}; onUpdate?: ${TEXT}; token?: ${TEXT}; strategy?: ${TEXT}; shards?: number;`),
  ...resource(
    "Job",
    `schedules?: pulumi.Input<pulumi.Input<inputs.Schedule>[]>; zones?: ${TEXTS}; port?: ${TEXT}; domain?: ${TEXT};
    isPrivate?: ${FLAG}; env?: pulumi.Input<{ [key: string]: inputs.Variable }>; tier?: ${TEXT}; triggers?: ${TEXTS};`,
  ),
  ...resource(
    "Cluster",
    "build?: pulumi.Input<inputs.Build>; login?: pulumi.Input<inputs.Credentials>;",
    `${output("firewall", "other.Firewall | undefined")} ${output("firewallId")}
    ${output("issuer", "{ url: pulumi.Output<string> } | undefined")}
    getConfig(user: string): pulumi.Output<{ result: string }>;`,
  ),
  ...resource(
    "Gate",
    `effect: ${TEXT}; ttl: pulumi.Input<number>;
    labels?: pulumi.Input<{ [key: string]: ${TEXT} }>; timeout?: pulumi.Input<number>; ids?: ${TEXTS};
    limit?: pulumi.Input<{ [key: string]: ${TEXTS} }>;`,
  ),
  ...resource(
    "Policy",
    `includes?: inputs.Condition[]; headers?: { [key: string]: inputs.Header }; scopes?: pulumi.Input<{ [key: string]: ${TEXT} }>;
    origins?: ${TEXTS}; env?: { [key: string]: inputs.Variable };`,
  ),
  ...resource("Vault", `readers?: ${TEXTS}; tier?: ${TEXT};`),
  "tier.d.ts": 'export declare const Tier: { readonly Free: "Free"; readonly Standard: "Standard"; };',
  "clusterMixins.d.ts": 'export {};\ndeclare module "./cluster" {\n  interface Cluster { client: string; }\n}',
  "config/index.d.ts": "export declare const project: string | undefined;",
  "types/input.d.ts": `${actions("logsEnabled?: boolean;")}export interface ContainerArgs { name: string; image: string; }
export interface Build { context?: ${TEXT}; platform?: ${TEXT}; cache?: inputs.Cache; }
export interface Cache { images?: pulumi.Input<string[]>; }
export interface LimitsQuota { size: number; }
export interface Condition { email?: { email: ${TEXT} }; everyone?: {}; }
export interface Header { value: string; }
export interface Schedule { cron: ${TEXT}; }
export interface Variable { type: string; value: ${TEXT}; }
export interface Credentials { password?: ${TEXT}; server?: ${TEXT}; }`,
  "getToken.d.ts": `${HEAD}export declare function getToken(args: object): Promise<{ value: string }>;
export declare function getTokenOutput(
  args: { zone: ${TEXT}; tunnelId: ${TEXT} }, opts?: pulumi.InvokeOptions): pulumi.Output<{ value: string }>;`,
  "getToken.js": 'runtime.invoke("acme:index:getToken")',
};

const OPERATIONS = {
  Member: [{ fromSetting: { path: "project", setting: "project" } }],
  Script: [{ fromSetting: { path: "account", setting: "account" } }],
  Tunnel: [
    {
      fromFunction: {
        path: "token",
        function: "acme:index:getToken",
        arguments: { zone: "zone", tunnelId: "id" },
        result: "value",
        secret: true,
      },
    },
  ],
  getZone: [{ move: { from: "id", to: "zoneId", in: "outputs" } }, { alwaysSet: { path: "zoneId" } }],
  Image: [{ convert: { path: "source", using: "wrapObject", key: "context" } }],
  Disk: [{ default: { path: "kind", value: "slow", changed: true } }],
  Machine: [{ matchCase: {} }],
  Task: [{ fromKey: { path: "containers.*.name" } }],
  Gear: [{ renameType: { to: "acme:index:Cog", alias: true } }],
  Settings: [
    { splitOff: { type: "acme:Setting", moves: { "values.ssl": "value" }, with: { key: "ssl" } } },
    {
      splitOff: {
        type: "acme:Setting",
        moves: { "values.alwaysOn": "value" },
        with: { key: "on" },
        values: { yes: true },
      },
    },
    {
      splitOff: {
        type: "acme:Setting",
        moves: { "values.header.maxAge": "value.hsts.max_age", "values.header.preload": "value.hsts.preload" },
        with: { key: "header" },
      },
    },
    { remove: { path: "values.minify" } },
  ],
  Pool: [{ splitOff: { type: "acme:Limits", moves: { quotas: "quotas" }, reads: { poolName: "name" } } }],
  Addon: [
    { copy: { from: "conflicts", to: "onCreate", values: { OVERWRITE: "OVERWRITE", PRESERVE: null } } },
    { move: { from: "conflicts", to: "onUpdate" } },
    { default: { path: "strategy", value: "ROTATE", beside: "token" } },
    { unnest: { path: "mode", properties: ["shards"] } },
  ],
  Job: [
    { convert: { path: "schedules[*]", using: "wrapObject", key: "cron" } },
    { convert: { path: "variables.*", using: "wrapObject", key: "value", with: { type: "text" } } },
    { move: { from: "variables", to: "env" } },
    { convert: { path: "vpc", using: "table", values: { true: "vpc", false: null } } },
    { move: { from: "vpc", to: "domain" } },
    { convert: { path: "isPublic", using: "table", values: { true: false, false: true } } },
    { move: { from: "isPublic", to: "isPrivate" } },
    { convert: { path: "tier", using: "table", values: { basic: "Basic", premium: "Premium" } } },
    { convert: { path: "triggers[*]", using: "table", values: { tags: "tag", size: "size" } } },
  ],
  Gate: [
    { convert: { path: "timeout", using: "toSeconds" } },
    { convert: { path: "ids", using: "split", separator: "," } },
    { convert: { path: "pushers", using: "table", values: { "[]": null }, keepsOthers: true } },
    { convert: { path: "pushers", using: "wrapObject", key: "allowed" } },
    { move: { from: "pushers", to: "limit" } },
  ],
  Vault: [
    { convert: { path: "readers", using: "keysToList" } },
    { convert: { path: "tier", using: "table", values: { Paid: "Standard" }, keepsOthers: true } },
  ],
  Policy: [
    { convert: { path: "includes", using: "itemPerValue", paths: { emails: "email.email", everyone: "everyone" } } },
    { convert: { path: "headers", using: "listToMap", key: "name" } },
    { convert: { path: "scopes", using: "jsonEncode" } },
    { append: { from: "hosts", to: "origins" } },
    { append: { from: "mirrors", to: "origins" } },
    { convert: { path: "texts.*", using: "wrapObject", key: "value", with: { type: "text" } } },
    { append: { from: "texts", to: "env" } },
    { convert: { path: "secrets.*", using: "wrapObject", key: "value", with: { type: "secret" } } },
    { append: { from: "secrets", to: "env" } },
  ],
  Cluster: [
    { convert: { path: "dashboard", using: "table", values: { false: null } } },
    { convert: { path: "build.flags", using: "table", values: { '["--arm"]': "arm64", "[]": null } } },
    { move: { from: "build.flags", to: "build.platform" } },
    { convert: { path: "getConfig", in: "outputs", using: "wrapObject", key: "result" } },
    { becomesOutput: { path: "firewall", id: "firewallId" } },
    { becomesOutput: { path: "issuer" } },
  ],
};

const RULES = Object.entries(OPERATIONS).map(([name, operations]) => ({
  types: [`acme:index:${name}`],
  reason: "It has changed.",
  operations: operations.map((operation) => sourceOperation.parse(operation)),
}));

function writeSdk(folder, version, files) {
  const modules = Object.keys(files).flatMap((path) => /^(\w+)\.d\.ts$/.exec(path)?.[1] ?? []);
  const index = `${modules.map((name) => `export * from "./${name}";\n`).join("")}import * as config from "./config/";
import * as types from "./types/";
export { config, types };`;
  for (const [path, text] of Object.entries({ ...files, "index.d.ts": index })) {
    mkdirSync(dirname(join(folder, version, path)), { recursive: true });
    writeFileSync(join(folder, version, path), text);
  }
  return { version, folder: join(folder, version) };
}

/** Returns a function that rewrites one file from the first release to the second. */
export function smallRewriter() {
  const folder = mkdtempSync(join(tmpdir(), "rewrite-"));
  afterAll(() => rmSync(folder, { recursive: true }));
  const [old, target] = [writeSdk(join(folder, "sdks"), "1.0.0", OLD), writeSdk(join(folder, "sdks"), "2.0.0", TARGET)];
  const configFile = join(folder, "tsconfig.json");
  const compilerOptions = { strict: true, target: "es2020", module: "commonjs" };
  writeFileSync(configFile, JSON.stringify({ compilerOptions }));

  return async (path, text, more = {}) => {
    const language = LANGUAGES[path.split(".").at(-1)];
    const packageName = language === "python" ? "pulumi_acme" : "@pulumi/acme";
    const job = { folder, root: folder, configFile, language, provider: "acme", packageName, old, rules: RULES };
    const result = await runJob({ ...job, ...more, files: [{ path, text }] }, target);
    return { ...result, text: result.edits[0]?.text ?? text };
  };
}
