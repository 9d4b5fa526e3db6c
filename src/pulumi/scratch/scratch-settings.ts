import pLimit from "p-limit";
import { parse } from "yaml";
import { dig, isObject, type Json, type JsonObject, objectOr } from "../../core/json.js";
import type { StackConfig } from "../../core/state/credentials.js";
import type { SecretsProvider } from "../../core/state/state.js";
import type { Environment, Processes } from "../../system/processes.js";
import type { Scratch } from "../../system/scratch-folder.js";
import type { Backend, ExportedStack } from "../backend.js";
import { copyOfConfig, StackStore } from "../stack-store.js";
import type { NewStack, ScratchBackend } from "./scratch-backend.js";

/** Each secret is encrypted by its own CLI process, which is limited by the CPU as it derives the key. */
const SECRETS_AT_ONCE = 4;

type Encrypt = (plaintext: string) => Promise<string>;

/** The key, config and variables that a stack has on the scratch backend, in place of its real ones. */
export interface ScratchSettings {
  env: Partial<Environment>;
  secretsProvider: SecretsProvider;
  /** The config that the stack's own file sets, which is the only config that a patch can change. */
  configText: string | undefined;
  /** Adds the config that the stack inherits, as from its environments, to `configText` or a patched version of it. */
  withInherited(configText: string | undefined): string | undefined;
}

/**
 * A stack keeps its own secrets provider unless Pulumi Cloud holds its key or its config. The scratch backend cannot
 * use that service, so the values that the service decrypts or resolves are read first, and encrypted again here.
 */
export async function scratchSettings(
  real: Backend,
  stack: ExportedStack,
  { backend, created, scratch }: { backend: ScratchBackend; created: NewStack; scratch: Scratch },
): Promise<ScratchSettings> {
  const realProvider = stack.state.deployment?.secrets_providers;
  const keepsKey = realProvider !== undefined && realProvider.type !== "service" && !stack.storedConfig;
  const secretsProvider = keepsKey ? realProvider : created.secretsProvider;
  const file = parsedConfigFile(stack);
  const variables = await real.environments.open(stack);
  const passphrase = keepsKey ? {} : { PULUMI_CONFIG_PASSPHRASE: backend.passphrase };
  const env = { ...variables, ...backend.env, ...passphrase };
  if (keepsKey && !file.environment) {
    return { env, secretsProvider, configText: stack.configText, withInherited: (text) => text };
  }

  const { secretsprovider, encryptedkey, encryptionsalt } = file;
  const key = keepsKey
    ? { secretsprovider, encryptedkey, encryptionsalt }
    : { encryptionsalt: created.secretsProvider.state.salt };
  const { pulumi, project } = real;
  const store = new StackStore(pulumi, { cwd: created.folder, env }, created.name);
  const encrypt = encrypterFor(store, JSON.stringify(key), scratch, pulumi.processes);
  const { written, inherited } = await reencryptConfig(project.name, stack.config, file.config, encrypt);
  return {
    env,
    secretsProvider,
    configText: stack.storedConfig ? undefined : JSON.stringify({ ...key, config: written }),
    withInherited: (text = "") => JSON.stringify({ ...key, config: { ...inherited, ...parse(text)?.config } }),
  };
}

/** The stack's parsed config file, which does not count if Pulumi Cloud stores the config. */
function parsedConfigFile({ storedConfig, configText }: ExportedStack): JsonObject {
  if (storedConfig) return {};
  return parse(configText ?? "") || {};
}

/** `keyConfig` is the text of a config file that names the key to encrypt with. */
function encrypterFor(store: StackStore, keyConfig: string, scratch: Scratch, processes: Processes): Encrypt {
  const limit = pLimit(SECRETS_AT_ONCE);
  const encrypt: Encrypt = async (plaintext) => {
    const keyFile = await copyOfConfig(scratch, "key.yaml", keyConfig);
    return store.encrypt(keyFile, plaintext);
  };
  return (plaintext) => processes.background(limit(encrypt, plaintext));
}

/**
 * Encrypts the secrets of a stack's config again, and splits it into the keys that its file sets and the keys that it
 * inherits. Structured values keep their shape, which patches and the project's config schema rely on.
 */
async function reencryptConfig(
  project: string,
  config: StackConfig,
  inFile: Json | undefined,
  encrypt: Encrypt,
): Promise<{ written: JsonObject; inherited: JsonObject }> {
  const byFullKey = new Map(Object.entries(objectOr(inFile)).map(([key, value]) => [fullKey(project, key), value]));

  const entries = await Promise.all(
    Object.entries(config).map(async ([key, { value, objectValue, secret }]): Promise<[string, Json]> => {
      const written = byFullKey.get(key);
      const structured = objectValue as Json | undefined;
      if (secret) return [key, await encryptStrings(structured ?? value, written, encrypt)];
      // `pulumi config` lists numbers and booleans as text, so their type is taken from the file.
      const isTyped = written !== undefined && JSON.stringify(written) === value;
      const scalar = isTyped ? written : value;
      return [key, structured ?? scalar];
    }),
  );
  return {
    written: Object.fromEntries(entries.filter(([key]) => byFullKey.has(key))),
    inherited: Object.fromEntries(entries.filter(([key]) => !byFullKey.has(key))),
  };
}

/** Pulumi reads `size` as `project:size`, and `aws:config:region` as `aws:region`. */
function fullKey(project: string, key: string): string {
  return key.includes(":") ? key.replace(/^([^:]+):config:/, "$1:") : `${project}:${key}`;
}

/**
 * Encrypts each string in a secret value, unless the file (`written`) has that string in clear. `pulumi config` does
 * not say which parts of a structured value are secret.
 */
async function encryptStrings(value: Json, written: Json | undefined, encrypt: Encrypt): Promise<Json> {
  if (typeof value === "string") return value === written ? value : { secure: await encrypt(value) };
  if (Array.isArray(value)) {
    const items = Array.isArray(written) ? written : [];
    return Promise.all(value.map((item, index) => encryptStrings(item, items[index], encrypt)));
  }
  if (!isObject(value)) return value;
  const entries = Object.entries(value).map(async ([key, item]) => [
    key,
    await encryptStrings(item, dig(written, key), encrypt),
  ]);
  return Object.fromEntries(await Promise.all(entries));
}
