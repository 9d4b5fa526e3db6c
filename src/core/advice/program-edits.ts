import { isDeepStrictEqual } from "node:util";
import { distinctBy } from "../collections.js";
import { isSameValue, isSpecial } from "../gate/leaves.js";
import { isEmpty, isObject, type JsonObject, mapValues, own } from "../json.js";
import { decodeSettings } from "../patch/provider-settings.js";
import type { Notice } from "../report.js";
import { childSlots, isBlank, rootSlot, type Slot, valueAt } from "../state/properties.js";
import { formatPath, type Path } from "../state/property-path.js";
import { packageProvidedBy, settingsIn } from "../state/providers.js";
import {
  counterpartOf,
  type Field,
  type Fields,
  nameOf,
  resolve,
  type Schema,
  type Shape,
  successorsOf,
} from "../state/schema.js";
import { isEncrypted, unlessEncrypted, unseal } from "../state/secrets.js";
import type { Resource } from "../state/state.js";

/** Without `old`, only what the target lacks or asks for can be told. */
export interface Schemas {
  old?: Schema;
  target: Schema;
}

/** Something that the target changes about a resource, so that the program may need an edit. */
export interface ProgramEdit {
  urn: string;
  /** `input` is one that the program gives, `missing` one that it would have to, and `output` one that it may read. */
  about: "type" | "input" | "missing" | "output";
  /** It ends at a secret, whose keys are secret too. */
  path: Path;
  message: string;
  /** The target has no such property. */
  isRemoved?: boolean;
  /** The kind of value that the target wants, if that is all that changes. */
  wanted?: string;
  /** `index.ts:12:3` */
  place?: string;
}

type Finding = Omit<ProgramEdit, "urn">;

export function programEdits(resources: readonly Resource[], schemas: Schemas): ProgramEdit[] {
  return resources.flatMap((resource) =>
    distinctBy(editsFor(resource, schemas), ({ message }) => message).map((edit) => ({ ...edit, urn: resource.urn })),
  );
}

export function describeEdit({ place, message }: ProgramEdit): string {
  return place ? `${place}: ${message}` : message;
}

export function editNotice(edit: ProgramEdit): Notice {
  return { kind: "source-edit", urn: edit.urn, message: describeEdit(edit) };
}

function editsFor({ type, inputs = {}, outputs = {} }: Resource, schemas: Schemas): Finding[] {
  const old = own(schemas.old?.resources, type);
  if (schemas.old && !old) return [];
  const successors = successorsOf(schemas.target, type);
  const target = successors.length === 1 ? own(schemas.target.resources, successors.join()) : undefined;
  const aboutType = (what: string): Finding[] => [{ about: "type", path: [], message: `the type ${type} ${what}.` }];
  if (!target)
    return old ? aboutType(successors.length > 0 ? `gives way to one of ${successors.join(", ")}` : "is removed") : [];

  const isProvider = packageProvidedBy(type) !== undefined;
  const settings = decodeSettings(inputs);
  const given = isProvider
    ? Object.fromEntries(settingsIn(inputs).map((name) => [name, settings[name] ?? null]))
    : inputs;
  const edits = new FieldComparer(schemas, "input", outputs).fields(rootSlot(given), old?.inputs, target.inputs);
  // A program can read an output that the state has no value for.
  const readable = mapValues(old?.outputs ?? {}, (_, name) => own(outputs, name) ?? "");
  if (!isProvider)
    edits.push(...new FieldComparer(schemas, "output", {}).fields(rootSlot(readable), old?.outputs, target.outputs));
  return successors[0] === type ? edits : [...aboutType(`is renamed to ${successors[0]}`), ...edits];
}

class FieldComparer {
  constructor(
    private readonly schemas: Schemas,
    private readonly about: "input" | "output",
    private readonly outputs: JsonObject,
  ) {}

  fields(parent: Slot, old: Fields | undefined, target: Fields): Finding[] {
    const defaults = unseal(childSlots(parent, "__defaults")[0]?.value);
    const nameOfSlot = ({ path }: Slot): string => String(path.at(-1));
    const all = childSlots(parent).filter((slot) => slot.value !== null && !nameOfSlot(slot).startsWith("__"));
    const given = all.filter((slot) => !(Array.isArray(defaults) && defaults.includes(nameOfSlot(slot))));
    const names = all.map(nameOfSlot);
    const lacking = Object.keys(target).filter((name) => !names.includes(name) && this.about === "input");
    const required = lacking.filter((name) => {
      const { required, default: fallback } = own(target, name) ?? {};
      return (
        required &&
        fallback === undefined &&
        !own(old, name)?.required &&
        !names.includes(counterpartOf(name, old ?? {}) ?? "")
      );
    });
    const newlyRequired = required.filter((name) => !own(old, name));

    const changed = given.flatMap((slot): Finding[] => {
      const name = nameOfSlot(slot);
      const [was, now] = [own(old, name), own(target, name)];
      if (old && !was) return [];
      if (now) return this.#shapes(slot, was, now);
      const renamed = counterpartOf(name, target);
      const shape = renamed && !own(old, renamed) && own(target, renamed);
      if (shape) return [this.#finding(slot, `is renamed to ${renamed} (${nameOf(this.schemas.target, shape)}).`)];
      const beside =
        newlyRequired.length > 0
          ? ` Its value may belong in ${newlyRequired.join(" or ")}, which is new and required.`
          : "";
      return [{ ...this.#finding(slot, `is removed.${beside}`), isRemoved: true }];
    });
    const defaulted = all.filter((slot) => !given.includes(slot) && this.about === "input").map(nameOfSlot);
    const missing = [...lacking, ...defaulted]
      .flatMap((name) => childSlots(parent, name))
      .flatMap((slot): Finding[] => {
        const name = nameOfSlot(slot);
        const what = required.includes(name)
          ? "is now required."
          : this.#newDefault(slot, own(old, name), own(target, name));
        return what ? [{ ...this.#finding(slot, what), about: "missing" }] : [];
      });
    return [...changed, ...missing];
  }

  /** Only one that would change the resource: its present value is another, or it has none. */
  #newDefault({ path, value }: Slot, was: Field | undefined, now: Field | undefined): string | undefined {
    if (now?.default === undefined || isDeepStrictEqual(was?.default, now.default)) return undefined;
    const present = unlessEncrypted(() => unseal(value ?? valueAt(this.outputs, path)));
    if (isSameValue(present, now.default) || (present === undefined && isBlank(now.default))) return undefined;
    return `gets the default ${JSON.stringify(now.default)}, which the resource does not have. Give it a value, or list it in \`ignoreChanges\`.`;
  }

  #shapes(slot: Slot, old: Shape | undefined, target: Shape): Finding[] {
    const was = old && this.schemas.old && resolve(this.schemas.old, old);
    const now = resolve(this.schemas.target, target);
    if ([was?.kind, now.kind].some((kind) => kind === "any" || kind === "union")) return [];
    if (was && was.kind !== now.kind)
      return [{ ...this.#finding(slot, `changes from ${was.kind} to ${now.kind}.`), wanted: now.kind }];
    const value = isEncrypted(slot.value) ? undefined : unseal(slot.value);
    if (isEmpty(value) || isSpecial(value)) return [];
    if (now.kind === "object")
      return isObject(value) ? this.fields(slot, was?.kind === "object" ? was.fields : undefined, now.fields) : [];
    if (!("item" in now)) return [];
    return childSlots(slot).flatMap((item) =>
      this.#shapes(item, was && "item" in was ? was.item : undefined, now.item),
    );
  }

  #finding({ path, publicPath }: Slot, what: string): Finding {
    const within = publicPath.length < path.length ? "something within the secret " : "";
    const side = this.about === "output" ? "the output " : "";
    return { about: this.about, path: publicPath, message: `${within}${side}${formatPath(publicPath)} ${what}` };
  }
}
