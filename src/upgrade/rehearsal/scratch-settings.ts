import { parse } from "yaml";
import { isObject, type Json, type JsonObject } from "../../core/json.js";
import type { Notice } from "../../core/report.js";
import type { SecretsProvider } from "../../core/state/state.js";
import { StackStore } from "../../pulumi/stack-store.js";
import { readIfPresent } from "../../system/files.js";
import type { Environment } from "../../system/processes.js";
import { type InspectedStack, scratchConfig } from "../inspect.js";
import type { Session } from "../session.js";
import type { NewStack, ScratchBackend } from "./scratch-backend.js";

/** What stands in for the real stack's key, config and environments on the scratch backend. */
export interface ScratchSettings {
  env: Environment;
  secretsProvider: SecretsProvider;
  configText: string | undefined;
  notices: Notice[];
}

/** A stack keeps its own key where it has one. What only Pulumi Cloud can open or resolve is handed over by value. */
export async function scratchSettings(
  session: Session,
  stack: InspectedStack,
  scratch: NewStack & { backend: ScratchBackend; name: string },
): Promise<ScratchSettings> {
  const own = stack.state.deployment?.secrets_providers;
  const keepsKey = own !== undefined && own.type !== "service";
  const secretsProvider = keepsKey ? own : scratch.secretsProvider;
  const file: JsonObject = parse(stack.configText ?? "") ?? {};
  const { variables, notices } = await openEnvironments(stack, file.environment);
  const env = {
    ...variables,
    ...scratch.backend.env,
    ...(!keepsKey && { PULUMI_CONFIG_PASSPHRASE: scratch.backend.passphrase }),
  };
  if (keepsKey && !file.environment) return { env, secretsProvider, configText: stack.configText, notices };

  const { secretsprovider, encryptedkey, encryptionsalt } = file;
  const key = keepsKey
    ? { secretsprovider, encryptedkey, encryptionsalt }
    : { encryptionsalt: scratch.secretsProvider.state.salt };
  const entries = Object.entries(stack.config);
  const config = Object.fromEntries(
    entries.filter(([, { secret }]) => !secret).map(([name, { value, objectValue }]) => [name, objectValue ?? value]),
  );
  const configFile = await scratchConfig(session, stack.configFile, JSON.stringify({ ...key, config }));
  const store = new StackStore(session.pulumi, { cwd: scratch.folder, env }, scratch.name);
  for (const [name, { value, secret }] of entries) if (secret) await store.setSecret(configFile, name, value);
  return { env, secretsProvider, configText: await readIfPresent(configFile), notices };
}

async function openEnvironments(
  stack: InspectedStack,
  declared: Json | undefined,
): Promise<{ variables: Environment; notices: Notice[] }> {
  const imports = isObject(declared) ? declared.imports : declared;
  const variables: Record<string, string> = {};
  const notices: Notice[] = [];
  for (const name of Array.isArray(imports) ? imports : []) {
    const opened = await stack.store.openEnvironment(isObject(name) ? Object.keys(name).join() : String(name));
    Object.assign(variables, opened.variables);
    if (opened.files.length === 0) continue;
    const message = `The rehearsal goes without the environment's files (${opened.files.join(", ")}): they would put secrets on disk.`;
    notices.push({ kind: "not-checked", message });
  }
  return { variables, notices };
}
