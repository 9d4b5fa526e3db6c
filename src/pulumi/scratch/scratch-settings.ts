import pLimit from "p-limit";
import { parse } from "yaml";
import { dig, isObject, type Json, type JsonObject, objectOr } from "../../core/json.js";
import type { StackConfig } from "../../core/state/credentials.js";
import type { SecretsProvider } from "../../core/state/state.js";
import type { Environment } from "../../system/processes.js";
import type { Scratch } from "../../system/scratch-folder.js";
import type { Backend, ExportedStack } from "../backend.js";
import { copyOfConfig, StackStore } from "../stack-store.js";
import type { NewStack, ScratchBackend } from "./scratch-backend.js";

/** Each is a CLI process that mostly derives a key. */
const SECRETS_AT_ONCE = 4;

type Encrypt = (plaintext: string) => Promise<string>;

/** What stands in for the real stack's key, config and environments on the scratch backend. */
export interface ScratchSettings {
  env: Partial<Environment>;
  secretsProvider: SecretsProvider;
  /** What the stack's own file holds, which is all that a patch can change. */
  configText: string | undefined;
  /** Adds the config of the stack's environments to a later form of `configText`. */
  withInherited(configText: string | undefined): string | undefined;
}

/** A stack keeps its own key where it has one. What only Pulumi Cloud can open or resolve is handed over by value. */
export async function scratchSettings(
  real: Backend,
  stack: ExportedStack,
  { backend, created, scratch }: { backend: ScratchBackend; created: NewStack; scratch: Scratch },
): Promise<ScratchSettings> {
  const own = stack.state.deployment?.secrets_providers;
  const keepsKey = own !== undefined && own.type !== "service" && !stack.storedConfig;
  const file: JsonObject = (!stack.storedConfig && parse(stack.configText ?? "")) || {};
  const variables = await real.environments.open(stack);
  const env = { ...variables, ...backend.env, ...(!keepsKey && { PULUMI_CONFIG_PASSPHRASE: backend.passphrase }) };
  const common = { env, secretsProvider: keepsKey ? own : created.secretsProvider };
  if (keepsKey && !file.environment) return { ...common, configText: stack.configText, withInherited: (text) => text };

  const { secretsprovider, encryptedkey, encryptionsalt } = file;
  const key = keepsKey
    ? { secretsprovider, encryptedkey, encryptionsalt }
    : { encryptionsalt: created.secretsProvider.state.salt };
  const store = new StackStore(real.pulumi, { cwd: created.folder, env }, created.name);
  const limit = pLimit(SECRETS_AT_ONCE);
  const encrypt: Encrypt = (plaintext) =>
    real.pulumi.processes.background(
      limit(async () => store.encrypt(await copyOfConfig(scratch, "key.yaml", JSON.stringify(key)), plaintext)),
    );
  const { written, inherited } = await reencryptConfig(real.project.name, stack.config, file.config, encrypt);
  return {
    ...common,
    configText: stack.storedConfig ? undefined : JSON.stringify({ ...key, config: written }),
    withInherited: (text = "") => JSON.stringify({ ...key, config: { ...inherited, ...parse(text)?.config } }),
  };
}

/**
 * A stack's config with its secrets under another key, parted into what its file sets and what it inherits.
 * Structured values keep their shape, which patches and the project's config schema rely on.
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
      if (secret) return [key, await sealed(structured ?? value, written, encrypt)];
      // The listing makes text of numbers and booleans.
      const isTyped = written !== undefined && JSON.stringify(written) === value;
      return [key, structured ?? (isTyped ? written : value)];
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

/** The listing does not say which parts of a value are secret, so only text that the file has in clear stays so. */
async function sealed(value: Json, written: Json | undefined, encrypt: Encrypt): Promise<Json> {
  if (typeof value === "string") return value === written ? value : { secure: await encrypt(value) };
  if (Array.isArray(value)) {
    const items = Array.isArray(written) ? written : [];
    return Promise.all(value.map((item, index) => sealed(item, items[index], encrypt)));
  }
  if (!isObject(value)) return value;
  const entries = Object.entries(value).map(async ([key, item]) => [
    key,
    await sealed(item, dig(written, key), encrypt),
  ]);
  return Object.fromEntries(await Promise.all(entries));
}
