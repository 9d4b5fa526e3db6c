// The edits that a program needs, as far as its state shows them. The rewriter's comparison decides them and words them.

import { isDeepStrictEqual } from "node:util";
import { groupBy } from "../collections.js";
import type { StackCommands } from "../commands.js";
import { isSameValue } from "../gate/leaves.js";
import { own } from "../json.js";
import type { Notice } from "../report.js";
import type { Message } from "../rewrite/edits.js";
import {
  aboutChange,
  aboutLostName,
  aboutMissing,
  aboutNewName,
  labelOf,
  type Spelling,
  targetOf,
} from "../rewrite/messages.js";
import type { SchemaChange } from "../rewrite/schema-change.js";
import { dotted, nameOfToken } from "../rewrite/sdk.js";
import { objectsIn, type StoredObject, storedValuesAt } from "../rewrite/stored-inputs.js";
import { isChanged, type TypeComparison } from "../rewrite/type-comparison.js";
import { isBlank } from "../state/properties.js";
import { isDefaultProvider, packageProvidedBy } from "../state/providers.js";
import { type Resource, SIDES } from "../state/state.js";

/** A state has the schema's spelling, whatever the program's language. */
const AS_STORED: Spelling = { property: (name) => name };

export interface StoredEdit extends Message {
  urn: string;
}

export function editNotice({ urn, reason, advice }: StoredEdit): Notice {
  return { kind: "source-edit", urn, message: `${reason} ${advice}` };
}

/** For a program whose source cannot be read: the edits to its types, its inputs, and the outputs that it may read. */
export function programEdits(resources: readonly Resource[], change: SchemaChange): StoredEdit[] {
  return resources.flatMap((resource) => {
    const messages = [
      ...aboutType(resource, change),
      ...aboutInputs(resource, change),
      ...aboutOutputs(resource, change),
    ];
    return editsOf(resource, messages);
  });
}

/** A default provider takes its settings from the stack's config, which the rewriter does not read. */
export function settingEdits(
  resources: readonly Resource[],
  change: SchemaChange,
  commands: StackCommands,
): StoredEdit[] {
  return resources
    .filter(({ urn }) => isDefaultProvider(urn))
    .flatMap((provider) => {
      const settings = change.inputsOf(provider.type);
      const messages = aboutInputs(provider, change).map((message) => {
        const { subject = "" } = message;
        const isGone = own(provider.inputs, subject) !== undefined && settings?.changeOf(subject).isGone;
        const removal = commands.pulumi("config", "rm", `${change.sdks.provider}:${subject}`);
        return isGone ? { ...message, advice: `${message.advice} To take it out, run \`${removal}\`.` } : message;
      });
      return editsOf(provider, messages);
    });
}

/** New defaults that would change a resource, and deprecations. Neither breaks a program, so no list of edits has them. */
export function schemaNotices(resources: readonly Resource[], change: SchemaChange): Notice[] {
  return resources.flatMap((resource) => {
    const objects = storedObjectsOf(resource, change);
    const defaults = objects.flatMap((object) => aboutNewDefaults(resource, object, change));
    const deprecations = new Set(objects.flatMap(describeDeprecations));
    return [
      ...editsOf(resource, defaults).map(editNotice),
      ...[...deprecations].map((message): Notice => ({ kind: "deprecated", urn: resource.urn, message })),
    ];
  });
}

/** One edit for each reason. A property that is both an input and an output gets the advice for both. */
function editsOf({ urn }: Resource, messages: readonly Message[]): StoredEdit[] {
  return groupBy(messages, ({ reason }) => reason).map((withSameReason) => {
    const advice = new Set(withSameReason.map((message) => message.advice));
    return { ...withSameReason[0], advice: [...advice].join(" "), urn };
  });
}

function storedObjectsOf(resource: Resource, change: SchemaChange): StoredObject[] {
  const inputs = change.inputsOf(resource.type);
  return inputs ? objectsIn(resource, inputs) : [];
}

function aboutType({ type }: Resource, { sdks, successors }: SchemaChange): Message[] {
  const name = nameOfToken(type);
  if (!sdks.old.find(name) || packageProvidedBy(type)) return [];
  const successor = successors.of(name);
  if (!("name" in successor)) return [aboutLostName(type, name, successor, sdks)];
  if (dotted(successor.name) === dotted(name)) return [];
  return [aboutNewName(type, sdks.target.find(successor.name)?.token ?? dotted(successor.name), sdks)];
}

function aboutInputs(resource: Resource, change: SchemaChange): Message[] {
  const hasOldSchema = change.schemas.old !== undefined;
  return storedObjectsOf(resource, change).flatMap(({ comparison, given, isSecret }) => {
    // A name that no schema knows may be a key that the user chose, which within a secret must not be shown.
    const isJudged = (name: string): boolean => comparison.knows(name) || !(hasOldSchema || isSecret);
    const changes = Object.keys(given).map((name) => comparison.changeOf(name));
    const changed = changes.filter((each) => isJudged(each.name) && isChanged(each));

    const givenInTarget = changes.map(({ to }) => to[0]);
    const required = hasOldSchema ? comparison.newlyRequired() : requiredInTarget(comparison);
    const missing = required.filter((name) => !givenInTarget.includes(name));
    return [
      ...changed.map((each) => aboutChange(comparison, each, AS_STORED)),
      ...missing.map((name) => aboutMissing(comparison, name, AS_STORED)),
    ];
  });
}

function requiredInTarget({ target = {} }: TypeComparison): string[] {
  return Object.keys(target).filter((name) => own(target, name)?.required);
}

function aboutOutputs({ type }: Resource, change: SchemaChange): Message[] {
  const outputs = packageProvidedBy(type) ? undefined : change.outputsOf(type);
  if (!outputs) return [];
  const changed = Object.keys(outputs.old ?? {})
    .map((name) => outputs.changeOf(name))
    .filter(isChanged);
  return changed.map((each) => ({
    ...aboutChange(outputs, each, AS_STORED),
    advice: "Edit whatever reads this output.",
  }));
}

function aboutNewDefaults(resource: Resource, object: StoredObject, { schemas }: SchemaChange): Message[] {
  const { comparison, given, targetPath } = object;
  return Object.entries(comparison.target ?? {}).flatMap(([name, field]) => {
    const newDefault = field.default;
    const isAsBefore = schemas.old && isDeepStrictEqual(own(comparison.old, name)?.default, newDefault);
    if (newDefault === undefined || isAsBefore || own(given, name) !== undefined) return [];
    const [stored] = SIDES.flatMap((side) => storedValuesAt(resource[side], [...targetPath, name]));
    const hasItAlready = stored === undefined ? isBlank(newDefault) : isSameValue(stored, newDefault);
    if (hasItAlready) return [];
    return {
      reason: `${labelOf(comparison, AS_STORED, name)} gets the default ${JSON.stringify(newDefault)}, which the resource does not have.`,
      advice: "Give it a value, or list it in `ignoreChanges`.",
    };
  });
}

function describeDeprecations({ comparison, given }: StoredObject): string[] {
  return Object.keys(given).flatMap((name) => {
    const { deprecation, replaces } = own(comparison.target, name) ?? {};
    if (!deprecation) return [];
    const label = labelOf(comparison, AS_STORED, name);
    const risk = replaces ? "Changing it replaces the resource" : "Changing it may replace the resource";
    return `${label} is deprecated in ${targetOf(comparison.change)}, and still works. ${risk}, so preview that edit by itself, after the upgrade. The provider says: ${deprecation}`;
  });
}
