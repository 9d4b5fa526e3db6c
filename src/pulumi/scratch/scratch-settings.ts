import { parse } from "yaml";
import type { Session } from "../../actions/open-project.js";
import type { JsonObject } from "../../core/json.js";
import type { Notice } from "../../core/report.js";
import type { SecretsProvider } from "../../core/state/state.js";
import type { Environment } from "../../system/processes.js";
import { reencryptConfig } from "../../upgrade/rehearsal/scratch-config.js";
import type { InspectedStack } from "../backend.js";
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
  stack: InspectedStack,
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
