import * as z from "zod";
import type { Place, PulumiCli } from "../cli.js";

export interface ProjectOnBackend {
  name: string;
  folder: string;
  backend?: { url?: string | null } | null;
}

const login = z.object({ user: z.string(), url: z.string() });

function namedUrl(pulumi: PulumiCli, project: ProjectOnBackend): string | undefined {
  return pulumi.env.PULUMI_BACKEND_URL || project.backend?.url || undefined;
}

function isService(url: string): boolean {
  return /^https?:/.test(url);
}

/** For a command that does not read the project's file, and would ask whichever backend was logged in to last. */
export function onProjectsBackend(pulumi: PulumiCli, project: ProjectOnBackend): Place["env"] {
  return { PULUMI_BACKEND_URL: namedUrl(pulumi, project) };
}

export async function backendUrl(pulumi: PulumiCli, project: ProjectOnBackend): Promise<string> {
  return namedUrl(pulumi, project) ?? (await whoami(pulumi, project)).url;
}

function whoami(pulumi: PulumiCli, project: ProjectOnBackend): Promise<z.output<typeof login>> {
  return pulumi.readJson({ cwd: project.folder }, ["whoami", "--json"], login, "the login");
}

/** The organization that the CLI takes a bare stack name to be in. `undefined` on a self-managed backend. */
export async function defaultOrganization(pulumi: PulumiCli, project: ProjectOnBackend): Promise<string | undefined> {
  const named = namedUrl(pulumi, project);
  if (named && !isService(named)) return undefined;
  const place = { cwd: project.folder };
  const { user, url } = await whoami(pulumi, project);
  if (!named && !isService(url)) return undefined;
  const answer = (await pulumi.read(place, ["org", "get-default"])).stdout.trim();
  // Where there is none, the answer is a sentence.
  return /^\S+$/.test(answer) ? answer : user;
}
