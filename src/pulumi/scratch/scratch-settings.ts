import pLimit from "p-limit";
import { parse } from "yaml";
import type { Session } from "../../actions/open-project.js";
import { dig, isObject, type Json, type JsonObject, objectOr } from "../../core/json.js";
import type { Notice } from "../../core/report.js";
import type { SecretsProvider } from "../../core/state/state.js";
import type { Environment } from "../../system/processes.js";
import { copyOfConfig, type ExportedStack } from "../backend.js";
import { StackStore } from "../stack-store.js";
import type { NewStack, ScratchBackend } from "./file-backend.js";
import { environmentVariables } from "./scratch-variables.js";

/** What stands in for the real stack's key, config and environments on the scratch backend. */
export interface ScratchSettings {
  env: Partial<Environment>;
  secretsProvider: SecretsProvider;
  /** What the stack's own file holds, which is all that a patch can change. */
  configText: string | undefined;
  /** Adds the config of the stack's environments to a later form of `configText`. */
  withInherited(configText: string | undefined): string | undefined;
  notices: Notice[];
}

/** A stack keeps its own key where it has one. What only Pulumi Cloud can open or resolve is handed over by value. */
export async function scratchSettings(
  session: Session,
  stack: ExportedStack,
  scratch: NewStack & { backend: ScratchBackend; name: string },
): Promise<ScratchSettings> {
  const own = stack.state.deployment?.secrets_providers;
  const keepsKey = own !== undefined && own.type !== "service";
  const file: JsonObject = parse(stack.configText ?? "") ?? {};
  const { variables, notices } = await environmentVariables(session, stack, file.environment);
  const env = {
    ...variables,
    ...scratch.backend.env,
    ...(!keepsKey && { PULUMI_CONFIG_PASSPHRASE: scratch.backend.passphrase }),
  };
  const common = { env, secretsProvider: keepsKey ? own : scratch.secretsProvider, notices };
  if (keepsKey && !file.environment) return { ...common, configText: stack.configText, withInherited: (text) => text };

  const { secretsprovider, encryptedkey, encryptionsalt } = file;
  const key = keepsKey
    ? { secretsprovider, encryptedkey, encryptionsalt }
    : { encryptionsalt: scratch.secretsProvider.state.salt };
  const store = new StackStore(session.pulumi, { cwd: scratch.folder, env }, scratch.name);
  const { written, inherited } = await reencryptConfig(session, stack, file.config, { store, key });
  return {
    ...common,
    configText: JSON.stringify({ ...key, config: written }),
    withInherited: (text = "") => JSON.stringify({ ...key, config: { ...inherited, ...parse(text)?.config } }),
  };
}

/** Each is a CLI process that mostly derives a key. */
const SECRETS_AT_ONCE = 4;

type Encrypt = (plaintext: string) => Promise<string>;

/**
 * A stack's config with its secrets under another key, parted into what its file sets and what it inherits.
 * Structured values keep their shape, which patches and the project's config schema rely on.
 */
export async function reencryptConfig(
  session: Session,
  stack: ExportedStack,
  inFile: Json | undefined,
  to: { store: StackStore; key: Partial<JsonObject> },
): Promise<{ written: JsonObject; inherited: JsonObject }> {
  const limit = pLimit(SECRETS_AT_ONCE);
  const encrypt: Encrypt = (plaintext) =>
    session.background(
      limit(async () => to.store.encrypt(await copyOfConfig(session, "key.yaml", JSON.stringify(to.key)), plaintext)),
    );
  const byFullKey = new Map(
    Object.entries(objectOr(inFile)).map(([key, value]) => [fullKey(session.project.name, key), value]),
  );

  const entries = await session.all(
    Object.entries(stack.config).map(async ([key, { value, objectValue, secret }]): Promise<[string, Json]> => {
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
