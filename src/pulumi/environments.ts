import semver from "semver";
import * as z from "zod";
import { UpgradeError, usageError } from "../core/errors.js";
import { CommandError } from "../system/processes.js";
import type { Place, PulumiCli } from "./cli.js";

/** From this release on, an environment's name has a project in it. */
const ESC_PROJECTS_CLI = "3.133.0";

const value = z.object({ value: z.unknown().optional(), secret: z.boolean().default(false) });
const section = z.object({ value: z.record(z.string(), value).catch({}), secret: z.boolean().default(false) });
const environment = z.object({
  value: z.object({ environmentVariables: section.optional(), files: section.optional() }).nullish(),
});

export interface OpenedEnvironment {
  variables: Map<string, string>;
  /** The variables that would name temporary files. */
  files: string[];
}

/** Opens an ESC environment under the name that a stack of `organization` imports it by. */
export async function openEnvironment(
  pulumi: PulumiCli,
  place: Place,
  organization: string | undefined,
  name: string,
): Promise<OpenedEnvironment> {
  const knowsProjects = semver.gte(await pulumi.version(), ESC_PROJECTS_CLI);
  const local = name.replace(/^default\//, "");
  const hasProject = local.includes("/");
  if (hasProject && !knowsProjects)
    throw usageError(`Opening the environment ${name} needs Pulumi CLI ${ESC_PROJECTS_CLI} or later.`);
  const full = organization ? `${organization}/${knowsProjects && !hasProject ? "default/" : ""}${local}` : local;

  const args = ["env", "open", "--format", "detailed", "--", full];
  const opened = await pulumi.readJson(place, args, environment, `the environment ${full}`).catch((error) => {
    if (!(error instanceof CommandError)) throw error;
    throw new UpgradeError("command-failed", `Could not open the environment ${full}: ${error.complaint}`);
  });

  const { environmentVariables, files } = opened.value ?? {};
  const variables = new Map<string, string>();
  for (const [variable, { value = null, secret }] of Object.entries(environmentVariables?.value ?? {})) {
    // Pulumi passes over lists and objects too.
    if (typeof value === "object" && value !== null) continue;
    const text = String(value ?? "");
    variables.set(variable, text);
    if (secret || environmentVariables?.secret) pulumi.processes.redactor.learn([text]);
  }
  return { variables, files: Object.keys(files?.value ?? {}) };
}
