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
    // Programs and providers read this variable too, so the project file names the backend, and nothing overrides it.
    PULUMI_BACKEND_URL: undefined,
    // This is how Pulumi tells providers of a service that is not Pulumi's own.
    ...(/^https?:/.test(realUrl) && { PULUMI_API: realUrl }),
    PULUMI_DIY_BACKEND_DISABLE_CHECKPOINT_BACKUPS: "true",
  };

  const addStack: ScratchBackend["addStack"] = async (project, name) => {
    const folder = await scratch.newFolder("stack");
    // Another language's host would scan, or even install, the program's dependencies on every refresh.
    await writeFile(join(folder, "Pulumi.yaml"), JSON.stringify({ ...project, runtime: "yaml", backend: { url } }));
    const store = new StackStore(pulumi, { cwd: folder, env: { ...env, PULUMI_CONFIG_PASSPHRASE: passphrase } }, name);
    // The SDK is needed next, and can load while the child is at work.
    await pulumi.processes.all([store.create(), loadSdk()]);
    const salt: string = parse((await readIfPresent(join(folder, `Pulumi.${name}.yaml`))) ?? "")?.encryptionsalt;
    return { name, folder, secretsProvider: { type: "passphrase", state: { salt } } };
  };
  return {
    url,
    env,
    passphrase,
    addStack,
    // Whatever stays goes with the scratch folder.
    close: () => rm(root, { recursive: true }).catch(() => {}),
  };
}
