import { readFile, stat } from "node:fs/promises";
import { resolve } from "node:path";
import { UpgradeError } from "../core/errors.js";
import type { Listener } from "../core/events.js";
import type { ProjectOptions } from "../core/options.js";
import { Redactor } from "../core/state/redactor.js";
import { type Environment, Processes } from "../system/processes.js";

const DEFAULT_TIMEOUT_SECONDS = 3600;
/** Timers overflow not far beyond. */
const MAX_TIMEOUT_SECONDS = 7 * 24 * 3600;

/** These hold paths, and commands do not all run in the user's folder. */
const PATH_VARIABLES = ["PULUMI_CONFIG_PASSPHRASE_FILE", "PULUMI_HOME", "PULUMI_DYNAMIC_TF_PLUGIN_CACHE_DIR"];

/** What runs one command's children: with the user's variables, time-out and signal, and their credentials masked. */
export async function childrenFor(options: ProjectOptions, emit: Listener): Promise<Processes> {
  const timeoutMs = timeoutOf(options) * 1000;
  const env = environmentOf(options);
  const redactor = new Redactor();
  redactor.learn(await credentialsIn({ ...process.env, ...env }));
  return new Processes({ env, timeoutMs, signal: options.signal, redactor, emit });
}

function timeoutOf({ timeoutSeconds = DEFAULT_TIMEOUT_SECONDS }: ProjectOptions): number {
  if (timeoutSeconds > 0 && timeoutSeconds <= MAX_TIMEOUT_SECONDS) return timeoutSeconds;
  throw new UpgradeError("usage", "The timeout must be more than zero and at most a week.");
}

async function credentialsIn(env: Readonly<NodeJS.ProcessEnv>): Promise<string[]> {
  const file = env.PULUMI_CONFIG_PASSPHRASE_FILE;
  // Reading a pipe would leave nothing in it for Pulumi, which also reports a file that cannot be read.
  const stored = file && stat(file).then((details) => (details.isFile() ? readFile(file, "utf8") : ""));
  return [
    env.PULUMI_CONFIG_PASSPHRASE ?? "",
    env.PULUMI_ACCESS_TOKEN ?? "",
    stored ? await stored.catch(() => "") : "",
  ];
}

function environmentOf({ env = {}, cwd = "." }: ProjectOptions): Environment {
  const paths = PATH_VARIABLES.flatMap((name) => {
    const path = env[name] ?? process.env[name];
    return path ? [[name, resolve(cwd, path)]] : [];
  });
  return { ...env, ...Object.fromEntries(paths) };
}
