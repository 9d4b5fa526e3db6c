import { randomBytes } from "node:crypto";
import { rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { parse } from "yaml";
import { readIfPresent } from "../../system/files.js";
import type { Scratch } from "../../system/scratch-folder.js";
import { loadSdk } from "../automation.js";
import type { PulumiCli } from "../cli.js";
import { StackStore } from "../stack-store.js";
import type { ScratchBackend } from "./scratch-backend.js";

/** A file backend in the scratch folder. Its commands never run in the real project, whose files they could change. */
export async function openFileBackend(pulumi: PulumiCli, scratch: Scratch): Promise<ScratchBackend> {
  const root = await scratch.newFolder("backend");
  const url = pathToFileURL(root).href;
  const passphrase = randomBytes(32).toString("base64url");
  const realUrl = pulumi.env.PULUMI_BACKEND_URL ?? "";
  const env = {
    // Programs and providers read this variable too, so it is not set to the scratch backend. The project file names
    // that backend instead, and the variable is unset so that it does not override the file.
    PULUMI_BACKEND_URL: undefined,
    // Pulumi uses this variable to give providers the address of a self-hosted Pulumi Cloud.
    ...(/^https?:/.test(realUrl) && { PULUMI_API: realUrl }),
    PULUMI_DIY_BACKEND_DISABLE_CHECKPOINT_BACKUPS: "true",
  };

  const addStack: ScratchBackend["addStack"] = async (project, name) => {
    const folder = await scratch.newFolder("stack");
    // Another language's host would scan, or even install, the program's dependencies on every refresh.
    await writeFile(join(folder, "Pulumi.yaml"), JSON.stringify({ ...project, runtime: "yaml", backend: { url } }));
    const store = new StackStore(pulumi, { cwd: folder, env: { ...env, PULUMI_CONFIG_PASSPHRASE: passphrase } }, name);
    // The next step needs the SDK, which can load while the CLI creates the stack.
    await pulumi.processes.all([store.create(), loadSdk()]);
    const configText = await readIfPresent(join(folder, `Pulumi.${name}.yaml`));
    const salt: string = parse(configText ?? "")?.encryptionsalt;
    return { name, folder, secretsProvider: { type: "passphrase", state: { salt } } };
  };
  return {
    url,
    env,
    passphrase,
    addStack,
    // Anything that cannot be removed now is removed later with the scratch folder.
    close: () => rm(root, { recursive: true }).catch(() => {}),
  };
}
