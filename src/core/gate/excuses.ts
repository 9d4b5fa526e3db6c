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
import { isSameValue, type Leaf } from "./leaves.js";

/** Why a difference does not block the upgrade. */
export interface Excuse {
  because: PendingChange["because"];
  allowance?: Allowance;
  /** The program gives the leaf another value on every run, such as the time. */
  varies?: boolean;
}

export type Excused<D extends Difference = Difference> = D & {
  excuse: Excuse;
  /** The rehearsal does not show it, but the preview of the real stack may. */
  isOnlyForeseen?: boolean;
};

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

/** Looks up those of `known` that are the same operation on the same leaf, whatever its value. */
export function byLeaf<K extends Difference>(known: readonly K[]): (difference: Difference) => K[] {
  const byResource = new Map<string, K[]>();
  for (const each of known) addTo(byResource, `${each.kind} ${each.urn}`, each);
  return ({ kind, urn, leaf }) => byResource.get(`${kind} ${urn}`)?.filter((each) => isSameLeaf(each.leaf, leaf)) ?? [];
}

function isSameLeaf(known: Leaf | undefined, leaf: Leaf | undefined): boolean {
  if (!known || !leaf) return known === leaf;
  // Of several secrets in a block, nothing shows which one it is that changes.
  if (leaf.isMasked) return known.path[0] === leaf.path[0];
  const isAtOrAbove = known.path.every((segment, index) => segment === leaf.path[index]);
  return isAtOrAbove && (known.path.length === leaf.path.length || Boolean(known.isMasked));
}

export function hasSameValue(first: Difference, second: Difference): boolean {
  return Boolean(first.leaf?.isMasked || second.leaf?.isMasked) || isSameValue(first.leaf?.after, second.leaf?.after);
}

/** Takes away what is known to be there without the upgrade: the same leaf, with the same new value. */
export function subtract<D extends Difference>(differences: readonly D[], known: readonly Excused[]): Partition<D> {
  const knownAt = byLeaf(known);
  return partition(
    differences,
    (each) => knownAt(each).find((one) => one.excuse.varies || hasSameValue(one, each))?.excuse,
  );
}

/** Goes on with what an earlier explanation has left. */
export function andThen<D extends Difference>(
  { excused, rest }: Partition<D>,
  known: readonly Excused[],
): Partition<D> {
  const next = subtract(rest, known);
  return { excused: [...excused, ...next.excused], rest: next.rest };
}

export function allowancesOf({ from, to, rules }: Bump): Allowance[] {
  return rules.allowances.filter(({ at }) => at === to || crosses(from, to, at));
}

/** What tells whether a rule holds. */
export interface Allowing extends Masking {
  bumps: readonly Bump[];
  /** The target gives the leaf another value on every run, so that no rule could name it. */
  varies?: (difference: Difference) => boolean;
}

export function allow<D extends Difference>(differences: readonly D[], allowing: Allowing): Partition<D> {
  const inForce = allowing.bumps.flatMap(allowancesOf);
  return partition(differences, (difference) => {
    const allowance = inForce.find((rule) => covering(rule, difference) && namesValue(rule, difference, allowing));
    return allowance && { because: "allowance", allowance, varies: allowing.varies?.(difference) };
  });
}

export function isAllowed(difference: Difference, allowing: Allowing): boolean {
  return allow([difference], allowing).rest.length === 0;
}

function covering(rule: Allowance, { kind, urn, leaf, old, isUnnamed, comesWithReplace }: Difference): boolean {
  const isMeant = rule.type ? isOfType([rule.type], typeOf(urn)) : rule.urn === urn;
  const isOperation = rule.operation === kind || (comesWithReplace && rule.operation === "replace");
  if (!isMeant || !isOperation) return false;
  const { when } = rule;
  if (when && !(old && unlessEncrypted(() => passesAll(when, { ...old, urn, type: typeOf(urn) })))) return false;
  if (!leaf || isUnnamed) return rule.paths.length === 0;
  return rule.paths.some((path) => covers(path, leaf.shownPath) || covers(path, formatPath(leaf.path)));
}

/** A rule has its values as a report shows them, so of a secret it holds only the path. */
function namesValue({ values }: Allowance, difference: Difference, allowing: Allowing): boolean {
  const { leaf } = difference;
  if (!values || !leaf) return true;
  const seen = valueChangeOf(leaf, allowing);
  const isMasked = isSecret(leaf.before) || isSecret(leaf.after) || seen.path !== leaf.shownPath;
  return values.some(({ path, before, after }) => {
    if (path !== seen.path) return false;
    if (isMasked) return true;
    return fits(before, seen.before) && (fits(after, seen.after) || allowing.varies?.(difference));
  });
}

/** A mask in a rule stands for whatever is in its place. All around it must be the same. */
function fits(named: Json | undefined, seen: Json | undefined): boolean {
  if (named === MASK || isSameValue(named, seen)) return true;
  if (typeof named === "string" && typeof seen === "string") {
    const parts = named.split(MASK).map(literal);
    return new RegExp(`^${parts.join(".+")}$`, "s").test(seen);
  }
  if (Array.isArray(named) && Array.isArray(seen))
    return named.length === seen.length && named.every((item, index) => fits(item, seen[index]));
  if (!isObject(named) || !isObject(seen)) return false;
  return Object.keys({ ...named, ...seen }).every((key) => fits(own(named, key), own(seen, key)));
}

/** Whether it is something that the next `up` does. */
function isPending({ kind }: Difference): boolean {
  return !["output-lost", "id-change", "hidden", "change-dropped"].includes(kind);
}

/** What the next `up` will do, by URN, since the engine's order differs from one preview to the next. */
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
    const changes = asChanges(group, masking).map(({ first, ...change }) => change);
    return allowance ? [{ id: allowance.id, reason: allowance.reason, changes }] : [];
  });
}
