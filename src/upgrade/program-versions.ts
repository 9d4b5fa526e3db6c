import semver from "semver";
import type { Session } from "../actions/open-project.js";
import { UpgradeError } from "../core/errors.js";
import { type Usage, usagesIn } from "../core/gate/version-check.js";
import type { Standing } from "../core/path/hazards.js";
import { withResources } from "../core/state/state.js";
import type { InspectedStack } from "../pulumi/backend.js";
import type { Copies } from "./rehearse/copies.js";
import { ScratchStack } from "./rehearse/scratch-stack.js";

/** Provider to the version that the program is on. */
export type Versions = ReadonlyMap<string, string>;

/** What a program has said of its versions. With an error, it may not have said all. */
export interface Asked {
  usages: Usage[];
  error?: string;
}

export async function declaredVersions(session: Session): Promise<Versions> {
  const dependencies = await session.program.dependencies();
  return new Map(dependencies.flatMap(({ provider, version }) => (version ? [[provider, version]] : [])));
}

/**
 * Where no manifest tells, or not for every resource, the program does: it names a version with each resource. It is previewed against an empty
 * stack, because the real state may be just what its providers cannot read.
 */
export async function previewedUsages(session: Session, copies: Copies, stack: InspectedStack): Promise<Asked> {
  const label = "Ask the program which versions it uses";
  const preview = await session.task({ name: "inspect", label }, async () => {
    const program = await copies.installed([]);
    const scratch = await ScratchStack.create(session, stack, program);
    return scratch.preview(withResources(stack.state, []), program);
  });
  return { usages: usagesIn(preview).filter(({ version }) => version), error: preview.errors[0]?.message };
}

/** The newest that the program asks for of each provider, unless its manifest says. */
export function versionsIn({ usages, error }: Asked, declared: Versions): Versions {
  if (error && usages.length === 0) throw new UpgradeError("command-failed", `The program does not run: ${error}`);
  const asked = usages.flatMap(({ provider, version }) => (version ? [[provider, version] as const] : []));
  return new Map([...asked.sort(([, a], [, b]) => semver.compare(a, b)), ...declared]);
}

/** For `versionsBehind`, which has no use for half an answer. */
export function askedOf(asked: Asked | undefined, provider: string): Standing["asked"] {
  const usages = asked?.error ? undefined : asked?.usages.filter((usage) => usage.provider === provider);
  return usages && new Map(usages.map(({ urn, version }) => [urn, version]));
}
