// The entry point for tests. See README.md.
import { join } from "node:path";
import { inject, onTestFinished, vi } from "vitest";
import { stringify } from "yaml";
import { checkout, createEnvironment } from "./environment.mjs";
import { deployStacks, openProject } from "./project.mjs";
import { componentPackage, sdkPackage } from "./stand-ins/fixture-packages.mjs";
import { cliOfVersion } from "./toolchain/pulumi.mjs";

export { providerVersions, resourceNamed } from "./project.mjs";
export { NEWEST_CLI, OLDEST_CLI } from "./toolchain/pulumi.mjs";

export const ACME = { acme: ["1.0.0", "2.0.0", "3.0.0"] };
export const WIDGET = "acme:index:Widget";

/** An environment with stand-ins, and no project yet. */
export async function emptySandbox({
  cli = inject("pulumiVersion"),
  providers = {},
  components = {},
  rules = [],
  schemas = [],
  typedSdks = false,
  realRegistry = false,
  passphrase = false,
  cleanup = onTestFinished,
} = {}) {
  const environment = await createEnvironment(await cliOfVersion(cli), { realRegistry, passphrase });
  const keep = Boolean(process.env.KEEP_SANDBOX);
  if (keep) console.error(`Keeping ${environment.root}`);
  cleanup(() => environment.close({ keep }));

  environment.setRules(rules);
  environment.setSchemas(schemas);
  for (const [provider, versions] of Object.entries(providers)) {
    for (const version of versions) {
      environment.installPlugin(provider, version);
      const schema = typedSdks ? environment.schemaOf(provider, version) : undefined;
      environment.registry.publish(sdkPackage(provider, version, schema));
    }
  }
  for (const [name, versions] of Object.entries(components)) {
    for (const [version, dependencies] of Object.entries(versions)) {
      environment.registry.publish(componentPackage(name, version, dependencies));
    }
  }

  return {
    ...environment,
    addProject: (folder, options) => nodeProject(openProject(environment, folder), providers, options),
    /** Makes the sandbox's variables this process's own for the rest of the test. */
    useEnv() {
      for (const name of Object.keys({ ...process.env, ...environment.env })) {
        if (!name.startsWith("VITEST")) vi.stubEnv(name, environment.env[name]);
      }
      cleanup(() => vi.unstubAllEnvs());
    },
  };
}

/** An environment with one Node project, installed and deployed. */
export async function sandbox({ providers = ACME, ...options } = {}) {
  const box = await emptySandbox({ providers, ...options });
  const project = await box.addProject("project", options);
  box.clearCalls();
  return { ...box, ...project };
}

/** The compiler does not search `NODE_PATH`, where programs find Pulumi's SDK. */
export const TSCONFIG = {
  compilerOptions: {
    strict: true,
    target: "es2020",
    module: "commonjs",
    moduleResolution: "node",
    skipLibCheck: true,
    types: [],
    baseUrl: ".",
    paths: { "@pulumi/pulumi": [join(checkout, "node_modules", "@pulumi", "pulumi")] },
  },
};

function importOf(sdk, typescript) {
  const name = sdk.replaceAll("-", "_");
  return typescript ? `import * as ${name} from "@pulumi/${sdk}";\n` : `const ${name} = require("@pulumi/${sdk}");\n`;
}

async function nodeProject(project, providers, options = {}) {
  const { name = "fixture", program = 'new acme.Widget("web", { size: 1 });', settings, dependencies, files } = options;
  const { typescript = false } = options;
  const main = typescript ? "index.ts" : "index.js";
  const imports = ["pulumi", ...Object.keys(providers)].map((sdk) => importOf(sdk, typescript));
  const source = (body) => `${imports.join("")}\n${body}\n`;
  const all = {
    "Pulumi.yaml": stringify({ name, runtime: { name: "nodejs", options: { typescript } }, ...settings }),
    "package.json": { name, private: true, main, dependencies },
    [main]: source(program),
    ...(typescript && { "tsconfig.json": TSCONFIG }),
    ...files,
  };
  for (const [path, content] of Object.entries(all)) project.write(path, content);

  // Naming a version installs exactly that one, and saves it with a caret, as in most real projects.
  const unlisted = Object.entries(providers).filter(([provider]) => !dependencies?.[`@pulumi/${provider}`]);
  const packages = unlisted.map(([provider, [first]]) => `@pulumi/${provider}@${first}`);
  await deployStacks(project, options, project.run("npm", "install", ...packages));
  return { ...project, setProgram: (body) => project.write(main, source(body)) };
}
