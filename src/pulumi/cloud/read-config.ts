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

interface Tools {
  pulumi: PulumiCli;
  project: ProjectOnBackend;
  scratch: Scratch;
}

/** A Pulumi Cloud stack's config, and where the service stores it if it does. `copy` is of the stack's own file. */
export async function readCloudConfig(
  tools: Tools,
  fullName: string,
  copy: string,
): Promise<{ config: StackConfig; storedConfig?: StoredConfig }> {
  const store = new StackStore(tools.pulumi, { cwd: tools.project.folder }, fullName);
  const { organization } = parseStackName(fullName);
  const remote = await remoteEnvironment(tools, fullName);
  if (remote) {
    const storedConfig = { kind: "remote", environment: `${organization}/${remote}` } as const;
    return { config: await store.readConfig(undefined), storedConfig };
  }
  try {
    return { config: await store.readConfig(copy) };
  } catch (error) {
    // This refusal of `--config-file` is the only sign that the CLI gives.
    if (!(error instanceof CommandError && /ESC-managed environment/.test(error.output.stderr))) throw error;
    return { config: await store.readConfig(undefined), storedConfig: { kind: "managed", environment: fullName } };
  }
}

/** In a project that has no stack file, only a stack with remote config has an environment. */
async function remoteEnvironment({ pulumi, project, scratch }: Tools, fullName: string): Promise<string | undefined> {
  const cwd = await scratch.newFolder("project");
  await writeFile(join(cwd, "Pulumi.yaml"), JSON.stringify({ name: project.name, runtime: "yaml" }));
  const place = { cwd, env: onProjectsBackend(pulumi, project) };
  const args = ["config", "env", "ls", "--json", "--stack", fullName];
  return (await pulumi.readJson(place, args, z.array(z.string()).nullable(), `the environments of ${fullName}`))?.[0];
}
