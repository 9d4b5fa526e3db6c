import semver from "semver";
import { UpgradeError } from "../core/errors.js";
import { parseVersionRequest } from "../core/path/requests.js";
import type { Target } from "../core/report.js";
import { providersIn, useOf } from "../core/state/providers.js";
import { resourcesOf, type State } from "../core/state/state.js";
import type { InspectedStack } from "./inspect.js";
import type { PathOptions, TargetRequest } from "./options.js";
import { declaredVersions, type Versions } from "./program-versions.js";
import { resolveVersion } from "./routing.js";
import type { Session } from "./session.js";

/** Decides which providers move, and to which exact versions. `ask` runs the program, for what no manifest tells. */
export async function resolveTargets(
  session: Session,
  stacks: readonly InspectedStack[],
  { targets: requests = [], allowDowngrade }: PathOptions,
  ask: (stack: InspectedStack) => Promise<Versions>,
): Promise<Target[]> {
  const states = stacks.map(({ state }) => state);
  const deployed = stacks.find(({ state }) => resourcesOf(state).length > 0);
  const declared = await declaredVersions(session);
  requireKnown(requests, states, declared);

  const isUndeclared =
    requests.length === 0 ? declared.size === 0 : requests.some(({ provider, to }) => !to && !declared.has(provider));
  const mustAsk = deployed && (isUndeclared || session.program.inline);
  const inProgram = mustAsk ? new Map([...(await ask(deployed)), ...declared]) : declared;
  if (requests.length === 0) return bumped(states, inProgram, allowDowngrade);

  const targets: Target[] = [];
  for (const { provider, to } of requests) {
    const current = inProgram.get(provider);
    if (session.program.inline && current) targets.push({ provider, to: loadedVersion(provider, current, to) });
    else if (to) targets.push({ provider, to: await resolveVersion(session, states, provider, to) });
    else if (current) targets.push({ provider, to: current });
    else if (deployed)
      throw new UpgradeError("usage", `The program pins no ${provider}.`, "Name the target with --to.");
  }
  return targets;
}

function bumped(states: readonly State[], inProgram: Versions, allowDowngrade: boolean | undefined): Target[] {
  return [...inProgram]
    .filter(([provider, to]) =>
      states.some((state) => {
        const newest = useOf(state, provider)?.versions.at(-1);
        return newest && (semver.gt(to, newest) || (allowDowngrade && to !== newest));
      }),
    )
    .map(([provider, to]) => ({ provider, to }));
}

/** A mistyped name must not pass as "nothing to do". */
function requireKnown(requests: readonly TargetRequest[], states: readonly State[], declared: Versions): void {
  const used = [...new Set(states.flatMap(providersIn))];
  const unknown = requests.find(({ provider }) => !used.includes(provider) && !declared.has(provider));
  if (!unknown || states.every((state) => resourcesOf(state).length === 0)) return;
  throw new UpgradeError(
    "usage",
    `Neither the state nor the program uses a provider named ${unknown.provider}.`,
    `The state has: ${used.join(", ") || "none"}.`,
  );
}

function loadedVersion(provider: string, loaded: string, to: string | undefined): string {
  const request = parseVersionRequest(to ?? loaded);
  if ("exact" in request ? request.exact === loaded : semver.satisfies(loaded, request.range)) return loaded;
  throw new UpgradeError(
    "usage",
    `The inline program has loaded ${provider} ${loaded}, so that is the only possible target.`,
    `Install ${to} in the calling process first.`,
  );
}
