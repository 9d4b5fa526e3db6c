import { isObject, type Json, objectOr } from "../../core/json.js";
import type { Notice } from "../../core/report.js";
import { parseStackName } from "../../core/state/stack-references.js";
import type { Environment } from "../../system/processes.js";
import type { Backend, ExportedStack } from "../backend.js";
import { openEnvironment } from "../environments.js";

/**
 * The variables that a stack's `environment` exports. The CLI opens only named environments, so each import is opened
 * alone and later ones win, as in ESC. What that cannot give is a notice.
 */
export async function environmentVariables(
  { project, pulumi }: Backend,
  stack: ExportedStack,
  declared: Json | undefined,
): Promise<{ variables: Environment; notices: Notice[] }> {
  // `pulumi env` does not read Pulumi.yaml, and would ask whichever backend was logged in to last.
  const backend = pulumi.env.PULUMI_BACKEND_URL || project.backend?.url;
  const place = { cwd: project.folder, ...(backend && { env: { PULUMI_BACKEND_URL: backend } }) };
  const variables = new Map<string, string>();
  const files = new Set<string>();
  for (const name of importsOf(declared)) {
    const opened = await openEnvironment(pulumi, place, organizationOf(stack), name);
    for (const [variable, value] of opened.variables) variables.set(variable, value);
    for (const file of opened.files) files.add(file);
  }

  const inline = objectOr(objectOr(declared).values);
  const computed: string[] = [];
  for (const [variable, value] of Object.entries(objectOr(inline.environmentVariables))) {
    if (typeof value !== "object" && !String(value).includes("$")) variables.set(variable, String(value));
    else computed.push(variable);
  }
  for (const file of Object.keys(objectOr(inline.files))) files.add(file);
  for (const variable of [...computed, ...files]) variables.delete(variable);

  const missing = (names: readonly string[], why: string): Notice[] =>
    names.length > 0
      ? [{ kind: "not-checked", message: `The rehearsal goes without ${names.join(", ")}: ${why}` }]
      : [];
  const notices = [
    ...missing([...files], "an environment's files would put secrets on disk."),
    ...missing(
      computed,
      "only Pulumi Cloud can compute a variable that the stack's file defines. Move it to an environment.",
    ),
  ];
  return { variables: Object.fromEntries(variables), notices };
}

/** An import is a name, or `{ name: { merge } }`. One that is not merged exports nothing. */
function importsOf(declared: Json | undefined): string[] {
  const imports = isObject(declared) ? declared.imports : declared;
  return (Array.isArray(imports) ? imports : []).flatMap((entry) =>
    isObject(entry) ? Object.keys(entry).filter((name) => objectOr(entry[name]).merge !== false) : [String(entry)],
  );
}

/** `undefined` is the user's default organization, for stacks and environments alike. */
function organizationOf({ name, state }: ExportedStack): string | undefined {
  const { owner } = objectOr(state.deployment?.secrets_providers?.state);
  return parseStackName(name).organization ?? (typeof owner === "string" ? owner : undefined);
}
