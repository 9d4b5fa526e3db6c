import { addTo } from "../collections.js";
import type { Move } from "../path/route.js";
import type { Allowance } from "../plan/plan.js";
import { crosses } from "../plan/rules.js";
import type { Change, ChangeKind, Notice, PendingChange } from "../report.js";
import { covers } from "../state/property-path.js";
import { isDefaultProvider, packageProvidedBy } from "../state/providers.js";
import { isOfType, type Renames, typeOf } from "../state/urn.js";
import type { EngineLog, Step } from "./engine-log.js";

/** What the next `up` would do, as a preview shows it. */
export function changesIn(preview: EngineLog): Change[] {
  const replaced = new Set(preview.steps.filter(({ op }) => op === "replace").map(({ urn }) => urn));
  const changes = preview.steps.flatMap((step) => {
    const kind = isDefaultProvider(step.urn) ? undefined : kindOf(step, replaced.has(step.urn));
    return kind ? [{ kind, urn: step.urn, paths: step.paths }] : [];
  });
  const { urn, changed } = preview.stackOutputs;
  return changed.length > 0 ? [...changes, { kind: "output", urn, paths: changed }] : changes;
}

function kindOf({ op, type, paths }: Step, isReplaced: boolean): ChangeKind | undefined {
  switch (op) {
    case "create":
    case "replace":
    case "delete":
      return op;
    case "update":
      return packageProvidedBy(type) ? undefined : op;
    case "import":
      return paths.length > 0 ? "update" : undefined;
    // The halves of a replacement stand alone when an earlier `up` got only half way.
    case "create-replacement":
      return isReplaced ? undefined : "create";
    case "delete-replaced":
      return isReplaced ? undefined : "delete";
    default:
      return undefined;
  }
}

/** The steps that are worth a word but change nothing in the cloud, and what the preview could not show. */
export function noticesIn({ steps, stackOutputs }: EngineLog): Notice[] {
  const notices = steps.flatMap(({ op, urn, type, paths }): Notice[] => {
    if (op === "import" && paths.length === 0)
      return [{ kind: "import", urn, message: "The next `up` imports this resource as it is." }];
    if (op !== "update" || !packageProvidedBy(type)) return [];
    const which = paths.length > 0 ? ` (${paths.join(", ")})` : "";
    return [{ kind: "provider", urn, message: `The next \`up\` records new settings for this provider${which}.` }];
  });
  const { urn, unverified } = stackOutputs;
  if (unverified.length === 0) return notices;
  const message = `Not checked: whether these secret stack outputs change: ${unverified.join(", ")}.`;
  return [...notices, { kind: "not-checked", urn, message }];
}

export interface Sifted<C extends Change> {
  accepted: PendingChange[];
  rest: C[];
}

type Excuse = Pick<PendingChange, "because" | "allowance">;

/** Parts each change by property. `path` is `undefined` for a change that names none. */
function sift<C extends Change>(
  changes: readonly C[],
  excuseFor: (change: C, path?: string) => Excuse | undefined,
): Sifted<C> {
  const sifted: Sifted<C> = { accepted: [], rest: [] };
  for (const change of changes) {
    const { kind, urn, paths } = change;
    const excuses = (paths.length > 0 ? paths : [undefined]).map((path) => excuseFor(change, path));
    for (const excuse of new Set(excuses)) {
      const share = paths.filter((_, index) => excuses[index] === excuse);
      if (excuse) sifted.accepted.push({ kind, urn, paths: share, ...excuse });
      else sifted.rest.push({ ...change, paths: share });
    }
  }
  return sifted;
}

function includes(paths: readonly string[], path: string | undefined): boolean {
  return path === undefined ? paths.length === 0 : paths.some((each) => covers(each, path));
}

/** Takes away what is known to be there without the upgrade. */
export function subtract<C extends Change>(changes: readonly C[], known: readonly (Change & Excuse)[]): Sifted<C> {
  const byUrn = new Map<string, (Change & { excuse: Excuse })[]>();
  for (const { because, allowance, ...change } of known) {
    const excuse = { because, ...(allowance && { allowance }) };
    addTo(byUrn, change.urn, { ...change, excuse });
  }
  return sift(
    changes,
    ({ urn, kind }, path) => byUrn.get(urn)?.find((each) => each.kind === kind && includes(each.paths, path))?.excuse,
  );
}

/** Changes seen on the old version, under the URNs that the upgrade has given their resources. */
export function asKnown(
  changes: readonly Change[],
  because: PendingChange["because"],
  renames: Renames,
): PendingChange[] {
  return changes.map(({ kind, urn, paths }) => ({ kind, urn: renames.get(urn) ?? urn, paths, because }));
}

export function allow<C extends Change>(changes: readonly C[], moves: readonly Move[]): Sifted<C> {
  const inForce = moves
    .flatMap(({ from, to, rules }) => rules.allowances.filter(({ at }) => at === to || crosses(from, to, at)))
    .map((rule) => ({ rule, excuse: { because: "allowance" as const, allowance: rule.id } }));
  return sift(changes, (change, path) => inForce.find(({ rule }) => permits(rule, change, path))?.excuse);
}

function permits(rule: Allowance, { kind, urn }: Change, path: string | undefined): boolean {
  const isMeant = rule.type ? isOfType([rule.type], typeOf(urn)) : rule.urn === urn;
  return isMeant && rule.operation === kind && includes(rule.paths, path);
}
