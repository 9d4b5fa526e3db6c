// Finds the names that stay in the target and mean something else there.

import { isSameName, type Name, nameOfToken, type Sdk } from "./sdk.js";

type SdkPair = Record<"old" | "target", Sdk>;

/** The share of the old SDK's top-level names that a new submodule must have to count as the old SDK's new home. */
const RELOCATED_SHARE = 0.8;
const MIN_RELOCATED_NAMES = 3;

/** A package that is written anew may keep its whole old API in a submodule, as awsx 1 does in `classic`. */
export function submoduleWithOldApi({ old, target }: SdkPair): string | undefined {
  // A class that was dropped would count several times if its types did too.
  const oldNames = old.namesIn([]).filter((name) => old.find([name])?.kind !== "type");
  if (oldNames.length < MIN_RELOCATED_NAMES) return undefined;
  const newNames = target.namesIn([]).filter((name) => !oldNames.includes(name));
  const keptIn = (module: Name): number => {
    const members = new Set(target.namesIn(module));
    return oldNames.filter((name) => members.has(name)).length;
  };
  // If the top level still has as much of the old API, the submodule is something new.
  const threshold = Math.max(oldNames.length * RELOCATED_SHARE, keptIn([]) + 1);
  return newNames.find((candidate) => target.find([candidate])?.kind === "module" && keptIn([candidate]) >= threshold);
}

/** Whether the target's resource of this name has another type, with no alias. Pulumi would replace what the name has made. */
export function isAnotherType(name: Name, { old, target }: SdkPair): boolean {
  const [before, after] = [old.find(name), target.find(name)];
  if (before?.kind !== "resource" || !before.token || !after?.token || before.token === after.token) return false;
  const claimants = target.aliases().get(before.token) ?? [];
  const ownName = nameOfToken(after.token);
  return !claimants.some((claimant) => isSameName(claimant, ownName));
}
