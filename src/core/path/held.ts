// A component that brings its own SDK, or a `version:` option, holds resources on another version than the program's.
// The next `up` hands them to that version again, so they stay out of the hops.

import semver from "semver";
import { pinProvider } from "../state/pin.js";
import {
  isReadable,
  type Plugin,
  providerType,
  recordedVersions,
  referenceTo,
  resourcesOn,
} from "../state/providers.js";
import { type Resource, resourcesOf, type State, withResources } from "../state/state.js";
import { isInComponent, parseUrn } from "../state/urn.js";

/** Resources, by `heldKey`. */
export type Held = ReadonlySet<string>;

/** The version that the program asks for with each resource, by the URN that the state has. */
export type AskedVersions = ReadonlyMap<string, string | undefined>;

/** Identifies a resource without its URN, which changes when a patch renames the component around the resource. */
function heldKey({ urn, type, id }: Resource): string {
  return `${type} ${parseUrn(urn).name} ${id}`;
}

/**
 * The resources of `provider` that will not be on `to` after the next `up`. Only the program can tell that, through
 * `asked`. For a resource that is not in `asked`, this guesses. A resource within a component counts as held if no
 * resource outside components is on its version, or if it is past the target while other resources are not.
 */
export function heldResources(state: State, provider: string, to: string, asked: AskedVersions = new Map()): Held {
  const versionOf = recordedVersions(state, provider);
  const resources = resourcesOf(state).filter((each) => isReadable(each) && versionOf(each));
  const topLevelVersions = new Set(resources.filter(({ urn }) => !isInComponent(urn)).map(versionOf));
  // If even the resources outside components do not ask for the target, the whole program is behind, and none is held.
  const isTargetAskedFor = [...asked.values()].includes(to);
  const isProgramBehind = !isTargetAskedFor && [...asked.keys()].some((urn) => !isInComponent(urn));

  const hasOlder = resources.some((each) => semver.lte(versionOf(each) ?? to, to));
  const seemsHeld = ({ urn }: Resource, recorded: string): boolean => {
    if (recorded === to || !isInComponent(urn)) return false;
    if (topLevelVersions.size > 0 && !topLevelVersions.has(recorded)) return true;
    return hasOlder && semver.gt(recorded, to);
  };
  const isHeld = (resource: Resource): boolean => {
    const recorded = versionOf(resource) ?? to;
    const wanted = asked.get(resource.urn);
    if (!wanted) return seemsHeld(resource, recorded);
    // A component that crosses to the target's major needs the hops, though it ends on a release of its own.
    const crossesOver = semver.major(recorded) < semver.major(to) && semver.major(to) <= semver.major(wanted);
    return wanted !== to && !crossesOver && !isProgramBehind;
  };
  return new Set(resources.filter(isHeld).map(heldKey));
}

/** The part of a bump that says which resources stay on their version. */
interface Holding {
  plugin: Plugin;
  held: Held;
}

export function heldIn(state: State, { held }: Pick<Holding, "held">): Resource[] {
  return held.size > 0 ? resourcesOf(state).filter((resource) => held.has(heldKey(resource))) : [];
}

/** The resources that are recorded on `version` and are not held. */
export function movingResources(state: State, { plugin, held }: Holding, version: string): Resource[] {
  return resourcesOn(state, plugin.name, version).filter((resource) => !held.has(heldKey(resource)));
}

const HELD_PREFIX = "held ";

/**
 * Puts the held resources out of reach of patches and pins. Their provider reference, and the type of a copy of their
 * provider, get a prefix, so that nothing recognizes them as belonging to the package. The provider itself stays in the
 * state only if other resources use it.
 */
export function setHeldAside(state: State, holding: Holding): State {
  const held = new Set(heldIn(state, holding));
  if (held.size === 0) return state;
  const others = resourcesOf(state).filter((resource) => !held.has(resource));
  const providersOfHeld = new Set([...held].map(({ provider }) => provider));
  const providersOfOthers = new Set(others.map(({ provider }) => provider));
  const resources = resourcesOf(state).flatMap((resource): Resource[] => {
    if (held.has(resource)) return [{ ...resource, provider: HELD_PREFIX + resource.provider }];
    const reference = referenceTo(resource);
    if (resource.type !== providerType(holding.plugin.name) || !providersOfHeld.has(reference)) return [resource];
    const copy = { ...resource, type: HELD_PREFIX + resource.type };
    return providersOfOthers.has(reference) ? [copy, resource] : [copy];
  });
  return withResources(state, resources);
}

/** Undoes `setHeldAside`. If a provider and its copy still have the same name, they become one resource again. */
export function bringHeldBack(state: State, { plugin, held }: Holding, version: string): State {
  if (held.size === 0) return state;
  const resources = resourcesOf(state).map((resource) => ({
    ...resource,
    type: withoutHeldPrefix(resource.type),
    ...(resource.provider && { provider: withoutHeldPrefix(resource.provider) }),
  }));
  // A pin that moves no provider still merges the providers that share a name.
  return pinProvider(withResources(state, resources), plugin.name, version, () => false);
}

function withoutHeldPrefix(text: string): string {
  return text.startsWith(HELD_PREFIX) ? text.slice(HELD_PREFIX.length) : text;
}
