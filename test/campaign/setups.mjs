// The deployed projects that the campaign upgrades. Each returns a sandbox with its `stacks` and the `upgrade` command.
import { join } from "node:path";
import { cloudSandbox } from "../support/backends.mjs";
import { deployStacks } from "../support/project.mjs";
import { emptySandbox, NEWEST_CLI, OLDEST_CLI, WIDGET } from "../support/sandbox.mjs";
import { startCluster } from "../support/servers.mjs";
import { sdkPackage } from "../support/stand-ins/fixture-packages.mjs";
import { kubernetesPlugin } from "../support/toolchain/providers.mjs";
import { addYamlProject, emptyYamlSandbox, linkPlugin } from "../support/yaml-sandbox.mjs";

export const CANARY = "canary-5f1c9e7a42d8";

/** The tool never refreshes a real stack, so only another writer leaves this output in one. */
export const WRITERS_MARK = { backend: "real", method: "Read", set: { writtenBy: "colleague" } };

const providers = { acme: ["1.0.0", "2.0.0", "3.0.0"] };
const settings = { config: { "acme:zone": "north" }, secrets: { key: CANARY } };

const renamed = (from, to, type) => ({
  id: `rename-${from}`,
  at: "2.0.0",
  reason: "It has a new name.",
  types: [type],
  operations: [{ move: { from, to } }],
});

const planOf = (rules) => ({
  "upgrade-stack.yaml": JSON.stringify({ formatVersion: 1, provider: "acme", ...rules }),
});
const RENAME_SETTING = renamed("zone", "region", "pulumi:providers:acme");

const commandFor = (stacks, ...flags) =>
  ["upgrade-stack", ...stacks.flatMap((stack) => ["--stack", stack]), ...flags, "--yes"].join(" ");

async function npmProject(box, { stacks = ["dev"], flags = [], plan = { patches: [RENAME_SETTING] } } = {}) {
  box.env.BROKEN_INSTALL = join(box.root, "broken-install");
  const manifest = { name: "fixture", private: true, scripts: { postinstall: 'test ! -e "$BROKEN_INSTALL"' } };
  const project = await box.addProject("project", {
    ...settings,
    stacks,
    program: 'new acme.Widget("web", { size: 1, key: new pulumi.Config().requireSecret("key") });',
    files: { ...planOf(plan), "package.json": manifest },
  });
  return { ...box, ...project, stacks, upgrade: commandFor(stacks, "--provider acme --to 2.0.0", ...flags) };
}

/** An SDK with declarations, from which the rewriter learns what a widget takes. */
function typedSdk(version, property) {
  const { manifest, files } = sdkPackage("acme", version);
  const declarations = `export declare class Widget { constructor(name: string, args: WidgetArgs); }
export interface WidgetArgs { ${property}?: number; key?: unknown; }
`;
  const code = `${files["index.js"]}Widget.__pulumiType = '${WIDGET}';\n`;
  return { manifest, files: { "index.js": code, "index.d.ts": declarations } };
}

async function rewrittenProject(options) {
  const box = await emptySandbox({ cli: NEWEST_CLI, providers, ...options });
  box.registry.publish(typedSdk("1.0.0", "size"));
  box.registry.publish(typedSdk("2.0.0", "capacity"));
  const rule = renamed("size", "capacity", WIDGET);
  const plan = { patches: [RENAME_SETTING, rule], rewrites: [{ ...rule, id: "rewrite-size" }] };
  return npmProject(box, { flags: ["--rewrite"], plan });
}

async function yamlProject(options, stacks, to) {
  const properties = { size: { type: "number" }, key: { type: "string" } };
  const schemas = [{ schema: { resources: { [WIDGET]: { inputProperties: properties, properties } } } }];
  const box = await emptyYamlSandbox({ ...options, providers, schemas });
  const web = { type: WIDGET, properties: { size: 1, key: `\${key}` }, options: { version: "1.0.0" } };
  const program = { config: { key: { type: "string", secret: true } }, resources: { web } };
  const project = addYamlProject(box, { program, files: planOf({ patches: [RENAME_SETTING] }) });
  await deployStacks(project, { ...settings, stacks });
  return { ...box, ...project, stacks, upgrade: commandFor(stacks, "--provider acme --to", to) };
}

/** Pulumi's own plugin on a real API server. One build serves as both of its versions. */
async function kubernetesProject(options) {
  // A cluster keeps its secrets in clear, so it lives apart from the files that are searched for the canary.
  const cluster = await startCluster(await emptySandbox({ ...options, cli: NEWEST_CLI }));
  const box = await emptyYamlSandbox(options);
  box.env.KUBECONFIG = cluster.kubeconfig;
  for (const version of ["4.23.0", "4.24.1"])
    linkPlugin(box, `resource-kubernetes-v${version}`, await kubernetesPlugin());

  const labels = { app: "web" };
  const metadata = { name: "web", namespace: "default", annotations: { "pulumi.com/skipAwait": "true" } };
  const template = { metadata: { labels }, spec: { containers: [{ name: "web", image: "nginx:1.25" }] } };
  const resource = (type, properties) => ({ type, properties, options: { version: "4.23.0" } });
  const resources = {
    web: resource("kubernetes:apps/v1:Deployment", {
      metadata,
      spec: { replicas: 2, selector: { matchLabels: labels }, template },
    }),
    credentials: resource("kubernetes:core/v1:Secret", { metadata, stringData: { key: `\${key}` } }),
  };
  const project = addYamlProject(box, { program: { config: { key: { type: "string", secret: true } }, resources } });
  await deployStacks(project, { secrets: settings.secrets });
  const deployed = cluster.writes().length;
  if (deployed === 0) throw new Error("The cluster's audit log misses the deployment's own writes.");

  let ready = 0;
  const controller = setInterval(() => {
    ready = (ready + 1) % 3;
    const status = { replicas: 2, readyReplicas: ready || null, unavailableReplicas: 2 - ready || null };
    // The server is gone before this timer is.
    cluster.patch("/apis/apps/v1/namespaces/default/deployments/web/status", { status }, "controller").catch(() => {});
  }, 700);
  box.onClose(() => clearInterval(controller));
  return {
    ...box,
    ...project,
    stacks: ["dev"],
    upgrade: commandFor(["dev"], "--provider kubernetes --to 4.24.1"),
    writes: () => cluster.writes().slice(deployed),
    outputsChange: true,
  };
}

export const SETUPS = {
  npm: async (options) => npmProject(await emptySandbox({ ...options, cli: OLDEST_CLI, providers, passphrase: true })),
  rewrite: rewrittenProject,
  yaml: (options) => yamlProject(options, ["dev"], "3.0.0"),
  "two-at-once": async (options) =>
    npmProject(await emptySandbox({ ...options, cli: NEWEST_CLI, providers }), {
      stacks: ["dev", "prod"],
      flags: ["--concurrency 2"],
    }),
  "two-in-turn": (options) => yamlProject(options, ["dev", "prod"], "2.0.0"),
  cloud: async (options) => npmProject(await cloudSandbox({ ...options, cli: NEWEST_CLI, providers })),
  kubernetes: kubernetesProject,
};
