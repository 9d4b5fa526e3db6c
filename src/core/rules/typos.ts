import { packageOf, packageProvidedBy, providerType } from "../state/providers.js";
import { STACK_TYPE } from "../state/state.js";
import { isOfType, typeOf } from "../state/urn.js";
import type { Operation } from "./operations.js";
import { type Plan, RULE_KINDS } from "./plan.js";

export interface KnownNames {
  providers: readonly string[];
  /** Of the plan's provider. Empty if none are known. */
  types: readonly string[];
}

/**
 * A mistyped name is well formed, and makes its rule match nothing. One that is a slip away from a known name is a
 * problem. One that is merely unknown may be newer than the list, so it is a notice.
 */
export function typosIn(plan: Plan, known: KnownNames): { problems: string[]; notices: string[] } {
  const { provider } = plan;
  const named = RULE_KINDS.flatMap((kind) =>
    plan[kind].flatMap((rule) =>
      typesOf(rule).map((type) => ({ id: rule.id, type, isPatch: kind === "patches" || kind === "rewrites" })),
    ),
  );
  const packages = named.map(({ type }) => packageOf(type));
  const meant = known.providers.includes(provider) ? undefined : nearest(provider, [...known.providers, ...packages]);
  const notices = meant ? [`the provider ${provider} is not known. Is it ${meant}?`] : [];
  // Real providers can be a slip apart too, but then the plan's types bear its name out.
  if (meant && !packages.includes(provider)) return { problems: notices, notices: [] };

  const problems: string[] = [];
  for (const { id, type, isPatch } of named) {
    const owner = packageOf(type);
    if (owner !== provider) {
      // Any rule but a patch may depend on a component of another package.
      const isMistyped =
        !known.providers.includes(owner) && (nearest(owner, [provider]) ?? nearest(type, [providerType(provider)]));
      if (isPatch || isMistyped) problems.push(`${id}: ${type} is not a type of ${provider}.`);
    } else if (!packageProvidedBy(type) && !isFunction(type) && !isKnown(type, known.types)) {
      const near = nearest(type, known.types) ?? known.types.find((each) => withoutFile(each) === withoutFile(type));
      // A bridged token spells its name twice.
      const [, file = "", name = ""] = /\/(\w+):(\w+)$/.exec(type) ?? [];
      if (near) problems.push(`${id}: ${provider} has no type ${type}. Is it ${near}?`);
      else if (known.types.length > 0) notices.push(`${id}: no known release of ${provider} has the type ${type}.`);
      else if (file.toLowerCase() !== name.toLowerCase() && isSlip(file, name))
        notices.push(`${id}: ${type} spells its name in two ways.`);
    }
  }
  return { problems, notices };
}

function typesOf(rule: {
  id: string;
  type?: string;
  types?: string[];
  urn?: string;
  operations?: Pick<Operation, "renameType">[];
}): string[] {
  const { type, types = [], urn, operations = [] } = rule;
  const renamedTo = operations.flatMap(({ renameType }) => renameType?.to ?? []);
  // A stack's outputs are allowed by the stack's own URN.
  const inUrn = urn && typeOf(urn) !== STACK_TYPE ? [typeOf(urn)] : [];
  return [...(type ? [type] : types), ...renamedTo, ...inUrn];
}

/** `gcp:storage:Bucket`, as YAML programs write `gcp:storage/bucket:Bucket`. The state has only the long form. */
function withoutFile(type: string): string {
  return type.replace(/\/[^:]*/, "").toLowerCase();
}

/** The lists have only resources. */
function isFunction(type: string): boolean {
  return /:(get|list)[A-Z]\w*$/.test(type);
}

function isKnown(pattern: string, types: readonly string[]): boolean {
  // A custom resource is in no SDK, and the list has azure-native's types without their API versions.
  if (/^kubernetes:[^/:]*\.[^/:]+\//.test(pattern) && !/\.k8s\.io\/|:helm\.sh\//.test(pattern)) return true;
  const plain = pattern.replace(/^(azure-native:\w+)\/[^:]*$/, "$1:*").replace(/^(azure-native:\w+)\/[^:]*/, "$1");
  return types.some((type) => isOfType([plain], type));
}

function nearest(name: string, known: readonly string[]): string | undefined {
  const others = known.filter((each) => each !== name);
  return (
    others.find((each) => isSlip(name, each)) ??
    others.find((each) => name.length > 12 && distance(name.toLowerCase(), each.toLowerCase()) <= 2)
  );
}

/** One letter is added, dropped, changed or swapped with its neighbour. */
function isSlip(name: string, other: string): boolean {
  return distance(name.toLowerCase(), other.toLowerCase()) <= 1;
}

/** The number of such slips, or 3 for any more than two. */
function distance(first: string, second: string, spent = 0): number {
  if (first === second) return spent;
  if (spent === 2 || Math.abs(first.length - second.length) > 2) return 3;
  let same = 0;
  while (first[same] === second[same]) same++;
  const [a, b] = [first.slice(same), second.slice(same)];
  const swapped = a.charAt(1) + a.charAt(0) + a.slice(2);
  const next = [
    [a.slice(1), b],
    [a, b.slice(1)],
    [a.slice(1), b.slice(1)],
    [swapped, b],
  ] as const;
  return Math.min(...next.map(([x, y]) => distance(x, y, spent + 1)));
}
