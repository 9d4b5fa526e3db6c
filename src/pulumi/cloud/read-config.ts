import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import * as z from "zod";
import type { StoredConfig } from "../../core/path/stored-config.js";
import type { StackConfig } from "../../core/state/credentials.js";
import { parseStackName } from "../../core/state/stack-references.js";
import { CommandError } from "../../system/processes.js";
import type { Scratch } from "../../system/scratch-folder.js";
import type { PulumiCli } from "../cli.js";
import { StackStore } from "../stack-store.js";
import { onProjectsBackend, type ProjectOnBackend } from "./login.js";

interface CloudConfigTools {
  pulumi: PulumiCli;
  project: ProjectOnBackend;
  scratch: Scratch;
}

/**
 * Reads a Pulumi Cloud stack's config. `storedConfig` is set if the service stores the config, and not a file.
 * `configCopy` is the path of a copy of the stack's config file.
 */
export async function readCloudConfig(
  tools: CloudConfigTools,
  fullName: string,
  configCopy: string,
): Promise<{ config: StackConfig; storedConfig?: StoredConfig }> {
  const store = new StackStore(tools.pulumi, { cwd: tools.project.folder }, fullName);
  const { organization } = parseStackName(fullName);
  const remote = await remoteEnvironment(tools, fullName);
  if (remote) {
    const storedConfig = { kind: "remote", environment: `${organization}/${remote}` } as const;
    return { config: await store.readConfig(undefined), storedConfig };
  }
  try {
    return { config: await store.readConfig(configCopy) };
  } catch (error) {
    // The CLI's refusal of `--config-file` is its only sign that ESC manages the stack's config.
    const isManaged = error instanceof CommandError && /ESC-managed environment/.test(error.output.stderr);
    if (!isManaged) throw error;
    return { config: await store.readConfig(undefined), storedConfig: { kind: "managed", environment: fullName } };
  }
}

/**
 * The environment that holds a stack's remote config. The CLI is asked in an empty project, because without a stack
 * config file, any environment that it lists must be the remote one.
 */
async function remoteEnvironment(
  { pulumi, project, scratch }: CloudConfigTools,
  fullName: string,
): Promise<string | undefined> {
  const cwd = await scratch.newFolder("project");
  await writeFile(join(cwd, "Pulumi.yaml"), JSON.stringify({ name: project.name, runtime: "yaml" }));
  const place = { cwd, env: onProjectsBackend(pulumi, project) };
  const args = ["config", "env", "ls", "--json", "--stack", fullName];
  const names = await pulumi.readJson(place, args, z.array(z.string()).nullable(), `the environments of ${fullName}`);
  return names?.[0];
}
