import { addTo, groupBy } from "../collections.js";
import { isObject, type Json, own } from "../json.js";
import { passesAll } from "../patch/conditions.js";
import type { Bump } from "../path/hops.js";
import type { PendingChange, UsedAllowance } from "../report.js";
import type { Allowance } from "../rules/plan.js";
import { crosses } from "../rules/rules.js";
import { covers, formatPath } from "../state/property-path.js";
import { isSecret, MASK, unlessEncrypted } from "../state/secrets.js";
import { isOfType, typeOf } from "../state/urn.js";
import { literal } from "../text.js";
import { asChanges, type Difference, type Masking, valueChangeOf } from "./changes.js";
import { isSameValue, type ValueLeaf } from "./leaves.js";

/** Why a difference does not block the upgrade. */
export interface Excuse {
  because: PendingChange["because"];
  allowance?: Allowance;
  /** The program gives the leaf another value on every run, such as the time. */
  varies?: boolean;
}

export type Excused<D extends Difference = Difference> = D & {
  excuse: Excuse;
  /** The rehearsal does not show this difference, but the preview of the real stack may. */
  isOnlyForeseen?: boolean;
};

/** Differences, split into those that are excused and those that are not yet. */
export interface Partition<D extends Difference> {
  excused: Excused<D>[];
  rest: D[];
}

function partition<D extends Difference>(
  differences: readonly D[],
  excuseFor: (each: D) => Excuse | undefined,
): Partition<D> {
  const parts: Partition<D> = { excused: [], rest: [] };
  for (const difference of differences) {
    const excuse = excuseFor(difference);
    if (excuse) parts.excused.push({ ...difference, excuse });
    else parts.rest.push(difference);
  }
  return parts;
}

/** Returns a lookup of the candidates that are the same kind of change at the same path, whatever their value. */
export function byLeaf<K extends Difference>(candidates: readonly K[]): (difference: Difference) => K[] {
  const byResource = new Map<string, K[]>();
  for (const each of candidates) addTo(byResource, `${each.kind} ${each.urn}`, each);
  return ({ kind, urn, leaf }) => {
    const ofResource = byResource.get(`${kind} ${urn}`) ?? [];
    return ofResource.filter((candidate) => isSameLeaf(candidate.leaf, leaf));
  };
}

function isSameLeaf(candidate: ValueLeaf | undefined, leaf: ValueLeaf | undefined): boolean {
  if (!candidate || !leaf) return candidate === leaf;
  // If a block has several masked secrets, nothing shows which of them changes, so any leaf of the property matches.
  if (leaf.isMasked) return candidate.path[0] === leaf.path[0];
  const isAtOrAbove = candidate.path.every((segment, index) => segment === leaf.path[index]);
  return isAtOrAbove && (candidate.path.length === leaf.path.length || Boolean(candidate.isMasked));
}

/** Whether two differences lead to the same new value. A masked secret counts as the same as any value. */
export function hasSameValue(first: Difference, second: Difference): boolean {
  if (first.leaf?.isMasked || second.leaf?.isMasked) return true;
  return isSameValue(first.leaf?.after, second.leaf?.after);
}

/** Excuses each difference that is among `expected`, with the same path and the same new value. */
export function subtract<D extends Difference>(differences: readonly D[], expected: readonly Excused[]): Partition<D> {
  const expectedAt = byLeaf(expected);
  return partition(differences, (difference) => {
    const match = expectedAt(difference).find((each) => each.excuse.varies || hasSameValue(each, difference));
    return match?.excuse;
  });
}

/** Like `subtract`, for the differences that an earlier partition has left unexcused. */
export function andThen<D extends Difference>(
  { excused, rest }: Partition<D>,
  expected: readonly Excused[],
): Partition<D> {
  const next = subtract(rest, expected);
  return { excused: [...excused, ...next.excused], rest: next.rest };
}

/** The allowances that are in force for a bump. */
export function allowancesOf({ from, to, rules }: Bump): Allowance[] {
  return rules.allowances.filter(({ at }) => at === to || crosses(from, to, at));
}

/** The facts that decide whether an allowance accepts a difference. */
export interface AllowanceContext extends Masking {
  bumps: readonly Bump[];
  /** Whether the target gives the leaf another value on every run, so that no allowance could name that value. */
  varies?: (difference: Difference) => boolean;
}

/** Excuses each difference that an allowance accepts. */
export function allow<D extends Difference>(differences: readonly D[], context: AllowanceContext): Partition<D> {
  const inForce = context.bumps.flatMap(allowancesOf);
  return partition(differences, (difference) => {
    const allowance = inForce.find((rule) => coversChange(rule, difference) && coversValue(rule, difference, context));
    return allowance && { because: "allowance", allowance, varies: context.varies?.(difference) };
  });
}

export function isAllowed(difference: Difference, context: AllowanceContext): boolean {
  return allow([difference], context).rest.length === 0;
}

/** Whether the allowance names the difference's resource, its kind and its path. */
function coversChange(rule: Allowance, difference: Difference): boolean {
  const { kind, urn, leaf, isUnnamed, comesWithReplace } = difference;
  const namesResource = rule.type ? isOfType([rule.type], typeOf(urn)) : rule.urn === urn;
  const namesOperation = rule.operation === kind || (comesWithReplace && rule.operation === "replace");
  if (!namesResource || !namesOperation || !passesConditions(rule, difference)) return false;
  if (!leaf || isUnnamed) return rule.paths.length === 0;
  return rule.paths.some((path) => covers(path, leaf.shownPath) || covers(path, formatPath(leaf.path)));
}

/** A condition that cannot be tested, for lack of the stored resource or of a secret's value, counts as failed. */
function passesConditions({ when }: Allowance, { urn, old }: Difference): boolean {
  if (!when) return true;
  if (!old) return false;
  return unlessEncrypted(() => passesAll(when, { ...old, urn, type: typeOf(urn) })) ?? false;
}

/** An allowance has its values as a report shows them. So for a secret, only the path can be compared. */
function coversValue({ values }: Allowance, difference: Difference, context: AllowanceContext): boolean {
  const { leaf } = difference;
  if (!values || !leaf) return true;
  const shown = valueChangeOf(leaf, context);
  const isMasked = isSecret(leaf.before) || isSecret(leaf.after) || shown.path !== leaf.shownPath;
  return values.some(({ path, before, after }) => {
    if (path !== shown.path) return false;
    if (isMasked) return true;
    if (!matchesValue(before, shown.before)) return false;
    return matchesValue(after, shown.after) || context.varies?.(difference);
  });
}

/** A mask in an allowance's value matches anything in its place. The rest of the value must be the same. */
function matchesValue(allowed: Json | undefined, actual: Json | undefined): boolean {
  if (allowed === MASK || isSameValue(allowed, actual)) return true;
  if (typeof allowed === "string" && typeof actual === "string") {
    const parts = allowed.split(MASK).map(literal);
    return new RegExp(`^${parts.join(".+")}$`, "s").test(actual);
  }
  if (Array.isArray(allowed) && Array.isArray(actual)) {
    return allowed.length === actual.length && allowed.every((item, index) => matchesValue(item, actual[index]));
  }
  if (!isObject(allowed) || !isObject(actual)) return false;
  return Object.keys({ ...allowed, ...actual }).every((key) => matchesValue(own(allowed, key), own(actual, key)));
}

/** Whether the difference is something that the next `up` does. */
function isPending({ kind }: Difference): boolean {
  return !["output-lost", "id-change", "hidden", "change-dropped"].includes(kind);
}

/**
 * The changes that the next `up` will make. They are sorted by URN, since the engine's order differs between previews.
 */
export function pendingChangesOf(excused: readonly Excused[], masking: Masking): PendingChange[] {
  const pending = excused.filter(isPending).sort((a, b) => a.urn.localeCompare(b.urn, "en"));
  return groupBy(pending, ({ excuse }) => `${excuse.because} ${excuse.allowance?.id}`).flatMap((group) => {
    const { because, allowance } = group[0].excuse;
    const why = { because, ...(allowance && { allowance: allowance.id }) };
    return asChanges(group, masking).map(({ first, ...change }) => ({ ...change, ...why }));
  });
}

export function allowancesUsed(excused: readonly Excused[], masking: Masking): UsedAllowance[] {
  return groupBy(excused, ({ excuse }) => excuse.allowance?.id ?? "").flatMap((group) => {
    const { allowance } = group[0].excuse;
    if (!allowance) return [];
    const changes = asChanges(group, masking).map(({ first, ...change }) => change);
    return [{ id: allowance.id, reason: allowance.reason, changes }];
  });
}
