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

/** Not the URN, which changes when a patch renames the component around the resource. */
function heldKey({ urn, type, id }: Resource): string {
  return `${type} ${parseUrn(urn).name} ${id}`;
}

/**
 * The resources of `provider` that will not be on `to` after the next `up`. Only the program can tell. For a resource
 * that it was not asked about, the guess is that a component holds it if none of the program's own has its version, or
 * if it alone is past the target.
 */
export function heldResources(state: State, provider: string, to: string, asked: AskedVersions = new Map()): Held {
  const versionOf = recordedVersions(state, provider);
  const resources = resourcesOf(state).filter((each) => isReadable(each) && versionOf(each));
  const ownVersions = new Set(resources.filter(({ urn }) => !isInComponent(urn)).map(versionOf));
  // If the program's own resources ask for no target either, it is the program that is behind.
  const isProgramBehind = ![...asked.values()].includes(to) && [...asked.keys()].some((urn) => !isInComponent(urn));

  const hasOlder = resources.some((each) => semver.lte(versionOf(each) ?? to, to));
  const seemsHeld = ({ urn }: Resource, recorded: string): boolean => {
    if (recorded === to || !isInComponent(urn)) return false;
    return (ownVersions.size > 0 && !ownVersions.has(recorded)) || (hasOlder && semver.gt(recorded, to));
  };
  const isHeld = (resource: Resource): boolean => {
    const [recorded = to, wanted] = [versionOf(resource), asked.get(resource.urn)];
    if (!wanted) return seemsHeld(resource, recorded);
    // A component that crosses to the target's major needs the hops, though it ends on a release of its own.
    const crossesOver = semver.major(recorded) < semver.major(to) && semver.major(to) <= semver.major(wanted);
    return wanted !== to && !crossesOver && !isProgramBehind;
  };
  return new Set(resources.filter(isHeld).map(heldKey));
}

interface Holding {
  plugin: Plugin;
  held: Held;
}

export function heldIn(state: State, { held }: Pick<Holding, "held">): Resource[] {
  return held.size > 0 ? resourcesOf(state).filter((resource) => held.has(heldKey(resource))) : [];
}

/** The resources on a version that the bump moves. */
export function movingResources(state: State, { plugin, held }: Holding, version: string): Resource[] {
  return resourcesOn(state, plugin.name, version).filter((resource) => !held.has(heldKey(resource)));
}

const ASIDE = "held ";

/**
 * Puts the held resources out of reach of patches and pins: they and a copy of their provider get a prefix, under which
 * nothing takes them for that provider's. The provider itself stays only if other resources use it.
 */
export function setHeldAside(state: State, holding: Holding): State {
  const held = new Set(heldIn(state, holding));
  if (held.size === 0) return state;
  const ofHeld = new Set([...held].map(({ provider }) => provider));
  const ofOthers = new Set(resourcesOf(state).flatMap((each) => (held.has(each) ? [] : each.provider)));
  const resources = resourcesOf(state).flatMap((resource): Resource[] => {
    if (held.has(resource)) return [{ ...resource, provider: ASIDE + resource.provider }];
    const reference = referenceTo(resource);
    if (resource.type !== providerType(holding.plugin.name) || !ofHeld.has(reference)) return [resource];
    const copy = { ...resource, type: ASIDE + resource.type };
    return ofOthers.has(reference) ? [copy, resource] : [copy];
  });
  return withResources(state, resources);
}

/** Undoes `setHeldAside`. Where the copy and the provider still have one name, they become one again. */
export function bringHeldBack(state: State, { plugin, held }: Holding, version: string): State {
  if (held.size === 0) return state;
  const plain = (text: string): string => (text.startsWith(ASIDE) ? text.slice(ASIDE.length) : text);
  const resources = resourcesOf(state).map((resource) => ({
    ...resource,
    type: plain(resource.type),
    ...(resource.provider && { provider: plain(resource.provider) }),
  }));
  return pinProvider(withResources(state, resources), plugin.name, version, () => false);
}
