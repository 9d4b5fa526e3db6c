import type { StackCommands } from "../commands.js";
import { ALLOW_HINT } from "../gate/anomalies.js";
import { isSameValue, UNKNOWN_MARKER } from "../gate/leaves.js";
import { type JsonObject, own } from "../json.js";
import type { Anomaly, ValueChange } from "../report.js";
import { valueAt } from "../state/properties.js";
import { ANY, formatPath, type Path, patternOf } from "../state/property-path.js";
import { isDefaultProvider, packageProvidedBy } from "../state/providers.js";
import { fieldAt, resolve } from "../state/schema.js";
import { MASK, unlessEncrypted, unseal } from "../state/secrets.js";
import type { Resource } from "../state/state.js";
import { typeOf } from "../state/urn.js";
import { atMost, mentions } from "../text.js";
import { describeEdit, type ProgramEdit, type Schemas } from "./program-edits.js";
import { spelled, syntaxOf } from "./syntax.js";

/** What is known of one provider's bump, once it is blocked. */
export interface Circumstances {
  provider: string;
  to: string;
  /** Absent if the target's schema could not be had. */
  schemas?: Schemas;
  /** As the stack was before the upgrade. */
  resources: readonly Resource[];
  edits: readonly ProgramEdit[];
  language: string;
  commands: StackCommands;
}

const MAX_LINES = 10;

/** Replaces an anomaly's general hint with one that names the cause and the cure, where those can be told. */
export function advise(anomaly: Anomaly, circumstances: Circumstances): Anomaly {
  const { kind, provider } = anomaly;
  if (provider !== circumstances.provider) return anomaly;
  const isChange = kind === "update" || kind === "replace";
  const lines =
    kind === "error" ? errorAdvice(anomaly, circumstances) : isChange ? changeAdvice(anomaly, circumstances) : [];
  return lines.length > 0 ? { ...anomaly, hint: lines.join("\n") } : anomaly;
}

function errorAdvice(anomaly: Anomaly, { provider, to, edits, commands }: Circumstances): string[] {
  const { message, hint, cause } = anomaly;
  const ofFailing = edits.filter(({ urn }) => urn === anomaly.urn || packageProvidedBy(typeOf(urn)));
  const named = (cause === "state" ? ofFailing : edits).filter(
    ({ path }) => path.length > 0 && mentions(message, String(path.findLast((each) => typeof each === "string"))),
  );
  if (named.length === 0) return edits.length > 0 && cause === "program" ? [`${hint} The notices list the edits.`] : [];
  const lines = named.map((edit) => {
    const key = `${provider}:${edit.path[0]}`;
    if (!isDefaultProvider(edit.urn)) return describeEdit(edit);
    const isGone = edit.path.length === 1 && edit.isRemoved;
    return `${key}: ${edit.message}${isGone ? ` Run \`${commands.pulumi("config", "rm", key)}\`.` : ""}`;
  });
  const what = named.every(({ urn }) => isDefaultProvider(urn)) ? "the stack's config" : "the program";
  const lead =
    cause === "state"
      ? [hint, `${provider} ${to} also needs these edits to ${what}:`]
      : [`Edit ${what} for ${provider} ${to}, and run again:`];
  return [...lead, ...atMost(MAX_LINES, [...new Set(lines)], "edit")];
}

function changeAdvice({ urn = "", values = [], paths }: Anomaly, circumstances: Circumstances): string[] {
  if (paths.length === 0)
    return [
      "The provider names no property, so no edit can be told. --bisect looks for a release that does not do this.",
      ALLOW_HINT,
    ];
  const settable = values.filter(({ output, after }) => !output && after !== UNKNOWN_MARKER);
  if (settable.length === 0) return [];
  const resource = circumstances.resources.find((each) => each.urn === urn);
  const lines = settable.flatMap((value) =>
    valueAdvice(value, typeOf(urn), resource?.inputs ?? {}, settable, circumstances),
  );
  return [...atMost(MAX_LINES, lines, "value"), ALLOW_HINT];
}

function valueAdvice(
  value: ValueChange,
  type: string,
  inputs: JsonObject,
  siblings: readonly ValueChange[],
  circumstances: Circumstances,
): string[] {
  const { schemas, language } = circumstances;
  const path = patternOf(value.path).map((segment) => (segment === ANY ? "*" : segment));
  const [old, target] = [schemas?.old, schemas?.target];
  const [was, now] = [old, target].map((schema) => schema && fieldAt(schema, type, "inputs", path));
  // What a provider has left unset was off.
  const { after, before = after === true ? false : undefined } = value;
  const syntax = syntaxOf(language);
  const isKnown = before !== undefined && before !== null && !JSON.stringify(before).includes(MASK);
  const literal = isKnown ? syntax.literal(before) : undefined;
  const canShow = literal !== undefined;
  const write = (at: Path): string => assignment(at, literal ?? "", type, circumstances);
  const ignore = `add the option \`${syntax.ignoreChanges(JSON.stringify(value.path))}\``;

  if (was && target && !now) {
    const heirs = newlyRequired(type, path.slice(0, -1), { old, target });
    const [heir, rival] = heirs;
    if (!heir)
      return [`${value.path} is removed. If nothing takes its place, take it out of the program and allow the change.`];
    const cure =
      canShow && !rival
        ? `If it is the same thing, write ${write([...path.slice(0, -1), heir])}.`
        : "Move its value there.";
    return [`${value.path} is removed, and ${heirs.join(" and ")} is new and required. ${cure}`];
  }
  // The advice for the property that it replaces covers it.
  if (
    old &&
    !was &&
    now?.required &&
    siblings.some((other) => !fieldAt(target ?? old, type, "inputs", patternOf(other.path)))
  )
    return [];
  const [from, into] = [old && was && resolve(old, was).kind, target && now && resolve(target, now).kind];
  const given = unlessEncrypted(() => valueAt(inputs, path));
  const defaults = unlessEncrypted(() => unseal(valueAt(inputs, [...path.slice(0, -1), "__defaults"])));
  const isDefault =
    given === undefined ||
    (Array.isArray(defaults) && defaults.includes(String(path.at(-1)))) ||
    (was?.default !== undefined && isSameValue(was.default, given));
  const isReshaped = from && into && from !== into && ![from, into].some((kind) => kind === "any" || kind === "union");
  // A default that the provider has converted by itself can be written as it is now.
  if (isReshaped && !(isDefault && typeof before === into))
    return [
      `${value.path} changes from ${from} to ${into}. Give it that form in the program. If it has it already, the state needs a patch (see docs/plans.md).`,
    ];

  const cause = !isDefault
    ? "is read differently by this release"
    : after === undefined
      ? "is no longer kept unless the program gives it"
      : "has a new default";
  // Writing what the program has already would change nothing.
  const helps = canShow && !isSameValue(before, after) && (isDefault || !isSameValue(given, before));
  const name = path.findLast((segment) => typeof segment === "string");
  if (before === undefined && isDefault)
    return [
      `${name} ${cause}. Write the value that the resource has in the cloud. With some providers, you can ${ignore} instead.`,
    ];
  return [`${name} ${cause}. To keep it as it is, ${helps ? `write ${write(path)}` : ignore}.`];
}

function newlyRequired(type: string, parent: Path, { old, target }: Schemas): string[] {
  const [was, now] = [old, target].map((schema) => {
    const field = schema && fieldAt(schema, type, "inputs", parent);
    const shape = schema && field && resolve(schema, field);
    return shape?.kind === "object" ? shape.fields : {};
  });
  return Object.keys(now ?? {}).filter((name) => own(now, name)?.required && !own(was, name));
}

/** `` `replicas: 2` within spec ``, in the program's own language. */
function assignment(path: Path, text: string, type: string, { schemas, language }: Circumstances): string {
  const last = path.at(-1);
  const parent = path.slice(0, -1);
  const field = schemas && fieldAt(schemas.target, type, "inputs", parent);
  const isKey = !/^\w+$/.test(String(last)) || (schemas && field && resolve(schemas.target, field).kind === "map");
  const within = formatPath(
    parent.map((segment) => (typeof segment === "string" ? spelled(segment, language) : segment)),
  );
  if (typeof last === "number") return `\`${text}\` as item ${last + 1} of ${within}`;
  const written = isKey
    ? `${JSON.stringify(last)}: ${text}`
    : syntaxOf(language).property(spelled(String(last), language), text);
  return `\`${written}\`${within ? ` within ${within}` : ""}`;
}
