// A private Pulumi installation in a temporary folder. It needs no test runner: the demo uses it too.
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, writeFileSync } from "node:fs";
import { rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";
import { filesContaining } from "./files.mjs";
import { start } from "./run.mjs";
import { installStandIns } from "./stand-ins/control.mjs";
import { startNpmRegistry } from "./stand-ins/npm-registry.mjs";
import { startVault } from "./stand-ins/vault.mjs";

export const checkout = fileURLToPath(new URL("../..", import.meta.url));
export const builtCli = join(checkout, "dist", "bin", "upgrade-stack.js");

/** What the user's shell, `npm run` or vitest may have set that would change how Pulumi or the CLI behaves. */
const NOT_INHERITED =
  /^(PULUMI_|GOOGLE_|GCLOUD_|CLOUDSDK_|AWS_|VAULT_|GITHUB_|GIT_|UPGRADE_STACK_|VITEST|npm_|(NODE_ENV|NODE_PATH|FORCE_COLOR|CI)$)/i;

const inherited = (wanted) => Object.fromEntries(Object.entries(process.env).filter(([name]) => wanted(name)));

/** Points every package manager at the registry stand-in, and all other traffic at its refusing proxy. */
function loopbackOnly(url, cache) {
  return {
    NODE_PATH: join(checkout, "node_modules"),
    // Of no use on loopback, and reading the certificates triples the start-up of every Node process.
    NODE_EXTRA_CA_CERTS: undefined,
    HTTPS_PROXY: url,
    https_proxy: url,
    NO_PROXY: "127.0.0.1",
    no_proxy: "127.0.0.1",
    npm_config_registry: url,
    npm_config_userconfig: join(cache, "npmrc"),
    npm_config_cache: join(cache, "npm"),
    npm_config_fetch_retries: "0",
    pnpm_config_registry: url,
    YARN_REGISTRY: url,
    YARN_NPM_REGISTRY_SERVER: url,
    YARN_UNSAFE_HTTP_WHITELIST: "127.0.0.1",
    YARN_GLOBAL_FOLDER: join(cache, "yarn"),
  };
}

/** Leaves npm with the user's own registry and cache. */
const usersRegistry = () => ({ ...inherited((name) => /^npm_config_/i.test(name)), npm_config_prefer_offline: "true" });

export async function createEnvironment(cliFolder, { realRegistry = false, passphrase = true } = {}) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "sandbox-")));
  const [backend, home, tmp, bin, standIns, cache] = ["backend", "home", "tmp", "bin", "stand-ins", "cache"].map(
    (name) => join(root, name),
  );
  for (const folder of [backend, home, tmp, bin]) mkdirSync(folder);
  const backendUrl = `file://${backend}`;
  const registry = await startNpmRegistry();
  // The tool asks a Terraform provider's registry through curl, which must stay on loopback even with `realRegistry`.
  const curlHome = join(standIns, "curl");
  mkdirSync(curlHome, { recursive: true });
  writeFileSync(join(curlHome, ".curlrc"), `proxy = "${registry.url}"\n`);
  const vault = passphrase ? undefined : await startVault();

  const env = {
    ...inherited((name) => !NOT_INHERITED.test(name)),
    ...(realRegistry ? usersRegistry() : loopbackOnly(registry.url, cache)),
    ...vault?.env,
    PATH: [bin, cliFolder, process.env.PATH].join(delimiter),
    TMPDIR: tmp,
    CURL_HOME: curlHome,
    XDG_CACHE_HOME: cache,
    XDG_DATA_HOME: cache,
    XDG_STATE_HOME: cache,
    PULUMI_HOME: home,
    PULUMI_BACKEND_URL: backendUrl,
    PULUMI_CONFIG_PASSPHRASE: "sandbox passphrase",
    PULUMI_SKIP_UPDATE_CHECK: "true",
    PULUMI_DISABLE_AUTOMATIC_PLUGIN_ACQUISITION: "true",
    PULUMI_DISABLE_REGISTRY_RESOLVE: "true",
    // A short Pulumi command spends a third of its time collecting garbage.
    GOGC: "off",
    GOMEMLIMIT: "1GiB",
    npm_config_audit: "false",
    npm_config_fund: "false",
    npm_config_update_notifier: "false",
  };

  const running = new Set();
  const closers = [registry.close, () => vault?.close()];

  return {
    root,
    backend,
    backendUrl,
    home,
    tmp,
    bin,
    standIns,
    env,
    registry,
    /** For `stack init`. Without one, a stack gets its backend's default. */
    secretsProvider: vault?.secretsProvider,
    ...installStandIns({ folder: standIns, pulumiHome: home }),
    filesContaining: (text) => filesContaining(root, text, standIns),

    /** Starts a command as the leader of a process group, which a test can signal as a terminal would. */
    spawn(command, args, options = {}) {
      const child = start(command, args, { detached: true, ...options, env: { ...env, ...options.env } });
      if (child.pid) running.add(child.on("close", () => running.delete(child)));
      return child;
    },

    onClose: (closer) => closers.push(closer),

    async close({ keep = false } = {}) {
      for (const child of running) killGroup(child);
      // The bridge leaves its Terraform provider running after every Pulumi command.
      spawnSync("pkill", ["-KILL", "-f", `^${root}/`]);
      for (const closer of closers) closer();
      if (!keep) await rm(root, { recursive: true, force: true, maxRetries: 5 });
    },
  };
}

function killGroup({ pid }) {
  try {
    process.kill(-pid, "SIGKILL");
  } catch (error) {
    if (error.code !== "ESRCH") throw error;
  }
}
