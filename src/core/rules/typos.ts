import { packageOf, packageProvidedBy, providerType } from "../state/providers.js";
import { STACK_TYPE } from "../state/state.js";
import { isOfType, typeOf } from "../state/urn.js";
import type { Operation } from "./operations.js";
import { type Plan, RULE_KINDS } from "./plan.js";

export interface KnownNames {
  providers: readonly string[];
  /** The types of the plan's provider. Empty if none are known. */
  types: readonly string[];
}

/** A type that a rule names. */
interface TypeMention {
  ruleId: string;
  type: string;
  /** The rule edits resources of that type, as patches and rewrites do. */
  isEdited: boolean;
}

interface Typo {
  message: string;
  isCertain: boolean;
}

/**
 * Finds mistyped names, which pass validation but make their rule match nothing. A name that is very close to a known
 * one is a problem. A name that is merely unknown may be newer than our list, so it is only a notice.
 */
export function typosIn(plan: Plan, known: KnownNames): { problems: string[]; notices: string[] } {
  const mentions = typeMentionsIn(plan);
  const inProvider = typoInProvider(plan.provider, mentions, known);
  if (inProvider?.isCertain) return { problems: [inProvider.message], notices: [] };

  const inTypes = mentions.flatMap((mention) => typoInType(mention, plan.provider, known) ?? []);
  const typos = inProvider ? [inProvider, ...inTypes] : inTypes;
  return {
    problems: typos.filter(({ isCertain }) => isCertain).map(({ message }) => message),
    notices: typos.filter(({ isCertain }) => !isCertain).map(({ message }) => message),
  };
}

function typeMentionsIn(plan: Plan): TypeMention[] {
  const mentions: TypeMention[] = [];
  for (const kind of RULE_KINDS) {
    const isEdited = kind === "patches" || kind === "rewrites";
    for (const rule of plan[kind]) {
      for (const type of typesOf(rule)) mentions.push({ ruleId: rule.id, type, isEdited });
    }
  }
  return mentions;
}

function typesOf(rule: {
  id: string;
  type?: string;
  types?: string[];
  urn?: string;
  operations?: Pick<Operation, "renameType">[];
}): string[] {
  const { type, types = [], urn, operations = [] } = rule;
  const matched = type ? [type] : types;
  const renamedTo = operations.flatMap(({ renameType }) => renameType?.to ?? []);
  // An allowance for stack outputs names the stack's own URN, whose type is not the provider's.
  const inUrn = urn && typeOf(urn) !== STACK_TYPE ? [typeOf(urn)] : [];
  return [...matched, ...renamedTo, ...inUrn];
}

function typoInProvider(provider: string, mentions: readonly TypeMention[], known: KnownNames): Typo | undefined {
  if (known.providers.includes(provider)) return undefined;
  const packages = mentions.map(({ type }) => packageOf(type));
  const intended = nearest(provider, [...known.providers, ...packages]);
  if (!intended) return undefined;
  // The names of two real providers can be close too, but then the plan's types spell the name in the same way.
  const isCertain = !packages.includes(provider);
  return { message: `the provider ${provider} is not known. Is it ${intended}?`, isCertain };
}

function typoInType(mention: TypeMention, provider: string, known: KnownNames): Typo | undefined {
  const { ruleId, type } = mention;
  if (packageOf(type) !== provider) return typoInPackage(mention, provider, known);
  if (packageProvidedBy(type) || isFunction(type) || isKnownType(type, known.types)) return undefined;

  const intended = nearest(type, known.types) ?? known.types.find((each) => withoutFile(each) === withoutFile(type));
  if (intended) return { message: `${ruleId}: ${provider} has no type ${type}. Is it ${intended}?`, isCertain: true };
  if (known.types.length > 0) {
    return { message: `${ruleId}: no known release of ${provider} has the type ${type}.`, isCertain: false };
  }
  if (hasTwoSpellings(type)) return { message: `${ruleId}: ${type} spells its name in two ways.`, isCertain: false };
  return undefined;
}

/** A rule that edits nothing may name a type of another package, such as a component that uses the provider. */
function typoInPackage({ ruleId, type, isEdited }: TypeMention, provider: string, known: KnownNames): Typo | undefined {
  const packageName = packageOf(type);
  const resemblesProvider = nearest(packageName, [provider]) ?? nearest(type, [providerType(provider)]);
  const isMistyped = !known.providers.includes(packageName) && resemblesProvider;
  if (!isEdited && !isMistyped) return undefined;
  return { message: `${ruleId}: ${type} is not a type of ${provider}.`, isCertain: true };
}

/** The type of a bridged provider has its name twice, as in `gcp:storage/bucket:Bucket`, so a typo in one shows. */
function hasTwoSpellings(type: string): boolean {
  const [, file, name] = /\/(\w+):(\w+)$/.exec(type) ?? [];
  if (!file || !name) return false;
  return editDistance(file.toLowerCase(), name.toLowerCase()) === 1;
}

/** `gcp:storage:Bucket`, as YAML programs write `gcp:storage/bucket:Bucket`. The state has only the long form. */
function withoutFile(type: string): string {
  return type.replace(/\/[^:]*/, "").toLowerCase();
}

/** Functions cannot be checked, because the lists of known types have only resources. */
function isFunction(type: string): boolean {
  return /:(get|list)[A-Z]\w*$/.test(type);
}

function isKnownType(pattern: string, types: readonly string[]): boolean {
  // A Kubernetes custom resource is in no SDK, so any name may be right.
  const hasApiGroup = /^kubernetes:[^/:]*\.[^/:]+\//.test(pattern);
  const isBuiltIn = /\.k8s\.io\/|:helm\.sh\//.test(pattern);
  if (hasApiGroup && !isBuiltIn) return true;
  // The list has azure-native's types without their API versions.
  const unversioned = pattern
    .replace(/^(azure-native:\w+)\/[^:]*$/, "$1:*")
    .replace(/^(azure-native:\w+)\/[^:]*/, "$1");
  return types.some((type) => isOfType([unversioned], type));
}

/** A name longer than this may have two typos and still be recognized. */
const LONG_NAME = 12;

/** The candidate of which `name` seems to be a misspelling. */
function nearest(name: string, candidates: readonly string[]): string | undefined {
  const others = candidates.filter((candidate) => candidate !== name);
  const firstWithin = (edits: number): string | undefined =>
    others.find((other) => editDistance(name.toLowerCase(), other.toLowerCase()) <= edits);
  return firstWithin(1) ?? (name.length > LONG_NAME ? firstWithin(2) : undefined);
}

/**
 * The number of letters that must be added, dropped, changed or swapped with a neighbour to turn one text into the
 * other. Any number above two is given as 3, which keeps the search short.
 */
function editDistance(first: string, second: string, editsSoFar = 0): number {
  if (first === second) return editsSoFar;
  if (editsSoFar === 2 || Math.abs(first.length - second.length) > 2) return 3;
  let commonLength = 0;
  while (first[commonLength] === second[commonLength]) commonLength++;
  const a = first.slice(commonLength);
  const b = second.slice(commonLength);
  const edits = editsSoFar + 1;
  const byDropping = editDistance(a.slice(1), b, edits);
  const byAdding = editDistance(a, b.slice(1), edits);
  const byChanging = editDistance(a.slice(1), b.slice(1), edits);
  const bySwapping = editDistance(a.charAt(1) + a.charAt(0) + a.slice(2), b, edits);
  return Math.min(byDropping, byAdding, byChanging, bySwapping);
}
