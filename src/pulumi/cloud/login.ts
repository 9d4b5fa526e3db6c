import * as z from "zod";
import type { CommandPlace, PulumiCli } from "../cli.js";

export interface ProjectOnBackend {
  name: string;
  folder: string;
  backend?: { url?: string | null } | null;
}

const login = z.object({ user: z.string(), url: z.string() });

function configuredUrl(pulumi: PulumiCli, project: ProjectOnBackend): string | undefined {
  return pulumi.env.PULUMI_BACKEND_URL || project.backend?.url || undefined;
}

function isPulumiCloud(url: string): boolean {
  return /^https?:/.test(url);
}

/**
 * The variables for a command that does not read Pulumi.yaml, and would otherwise use the backend of the last login.
 */
export function onProjectsBackend(pulumi: PulumiCli, project: ProjectOnBackend): CommandPlace["env"] {
  return { PULUMI_BACKEND_URL: configuredUrl(pulumi, project) };
}

export async function backendUrl(pulumi: PulumiCli, project: ProjectOnBackend): Promise<string> {
  return configuredUrl(pulumi, project) ?? (await whoami(pulumi, project)).url;
}

function whoami(pulumi: PulumiCli, project: ProjectOnBackend): Promise<z.output<typeof login>> {
  return pulumi.readJson({ cwd: project.folder }, ["whoami", "--json"], login, "the login");
}

/** The organization that the CLI takes a bare stack name to be in. `undefined` on a self-managed backend. */
export async function defaultOrganization(pulumi: PulumiCli, project: ProjectOnBackend): Promise<string | undefined> {
  const configured = configuredUrl(pulumi, project);
  if (configured && !isPulumiCloud(configured)) return undefined;
  const place = { cwd: project.folder };
  const { user, url } = await whoami(pulumi, project);
  if (!configured && !isPulumiCloud(url)) return undefined;
  const answer = (await pulumi.read(place, ["org", "get-default"])).stdout.trim();
  // Without a default organization the CLI prints a sentence, and uses the user's own name.
  return /^\S+$/.test(answer) ? answer : user;
}
