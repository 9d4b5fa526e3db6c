// A Pulumi project in an environment: its files, its stacks, and the commands that run in it.
import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { builtCli } from "./environment.mjs";
import { digest } from "./files.mjs";
import { finish } from "./run.mjs";

/** Commands take their words one by one, then perhaps an object of options. */
const split = (args) => (typeof args.at(-1) === "object" ? [args.slice(0, -1), args.at(-1)] : [args, {}]);
const stackFlag = (stack) => (stack ? ["--stack", stack] : []);

function parseIfJson(text) {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

export function openProject(environment, folder) {
  const dir = join(environment.root, folder);
  mkdirSync(dir, { recursive: true });

  const spawn = (command, words, { cwd = ".", ...options }) =>
    environment.spawn(command, words, { ...options, cwd: resolve(dir, cwd) });

  function run(command, ...args) {
    const [words, { check, ...options }] = split(args);
    return finish(spawn(command, words, options), check);
  }

  async function pulumi(...args) {
    const [words, { check, ...options }] = split(args);
    const child = spawn("pulumi", ["--non-interactive", ...words], options);
    try {
      return await finish(child, check);
    } finally {
      // The bridge leaves its Terraform providers running, and each AWS provider holds gigabytes.
      if (child.pid) spawnSync("pkill", ["-KILL", "-s", String(child.pid)]);
    }
  }

  function start(...args) {
    const [words, options] = split(args);
    if (!existsSync(builtCli)) throw new Error(`${builtCli} is missing. Run \`npm run build\`.`);
    const child = spawn(process.execPath, [builtCli, ...words], options);
    child.result = child.result.then((result) => ({ ...result, json: parseIfJson(result.stdout) }));
    return child;
  }

  const read = (path) => readFileSync(resolve(dir, path), "utf8");
  const readJson = (path) => JSON.parse(read(path));
  const rawState = async (stack) => (await pulumi("stack", "export", ...stackFlag(stack))).stdout;
  const state = async (stack) =>
    JSON.parse((await pulumi("stack", "export", "--show-secrets", ...stackFlag(stack))).stdout);
  const importState = (document, stack) =>
    pulumi("stack", "import", ...stackFlag(stack), {
      input: typeof document === "string" ? document : JSON.stringify(document),
    });

  return {
    dir,
    run,
    pulumi,
    start,
    cli: (...args) => start(...args).result,
    up: (stack) => pulumi("up", "--yes", "--skip-preview", ...stackFlag(stack)),

    read,
    readJson,
    exists: (path) => existsSync(resolve(dir, path)),
    write(path, content) {
      mkdirSync(dirname(resolve(dir, path)), { recursive: true });
      writeFileSync(
        resolve(dir, path),
        typeof content === "string" ? content : `${JSON.stringify(content, null, 2)}\n`,
      );
    },
    installedVersion: (name, from = ".") =>
      readJson(join(from, "node_modules", name, "package.json")).version.replace(/^v/, ""),
    digest: ({ ignore } = {}) => digest(environment.root, [environment.backend, dir], ignore),

    state,
    rawState,
    importState,
    async editState(change, stack) {
      const document = await state(stack);
      change(document.deployment);
      await importState(document, stack);
    },

    /** Creates a stack and selects it. Secrets go over stdin, to keep them off command lines. */
    async initStack(stack, { config = {}, secrets = {} } = {}) {
      const { secretsProvider } = environment;
      await pulumi("stack", "init", stack, ...(secretsProvider ? ["--secrets-provider", secretsProvider] : []));
      const pairs = Object.entries(config).flatMap(([key, value]) => ["--plaintext", `${key}=${value}`]);
      if (pairs.length > 0) await pulumi("config", "set-all", ...pairs);
      for (const [key, input] of Object.entries(secrets)) await pulumi("config", "set", "--secret", key, { input });
    },
  };
}

/** Creates the stacks while `installing` runs, and deploys them in order. The first is left selected. */
export async function deployStacks(project, { stacks = ["dev"], deploy = true, config, secrets }, installing) {
  const create = async () => {
    for (const stack of stacks.toReversed()) await project.initStack(stack, { config, secrets });
  };
  await Promise.all([installing, create()]);
  if (deploy) for (const stack of stacks) await project.up(stack);
}

/** The resource of that name in an exported state. */
export function resourceNamed(state, name) {
  const found = state.deployment.resources.find(({ urn }) => urn.endsWith(`::${name}`));
  if (!found) throw new Error(`The state has no resource "${name}".`);
  return found;
}

/** The distinct versions that an exported state records for a provider. */
export function providerVersions(state, provider) {
  const providers = state.deployment.resources.filter(({ type }) => type === `pulumi:providers:${provider}`);
  return [...new Set(providers.map(({ inputs }) => inputs.version))];
}
