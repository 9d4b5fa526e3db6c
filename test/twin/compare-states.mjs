// Compares two states: every field of every resource, known to us or not.
import { minor, nameOf, serious, withoutRenames } from "./differences.mjs";
import { changedPaths, isSame, keysOf, leavesOf, showChange } from "./leaves.mjs";
import { SECRET_MARK } from "./scenes.mjs";

/** These say whether a resource gets deleted. */
const GUARDS = /^(protect|retainOnDelete|deletedWith)$/;
/** These say when and where a record was written, and nothing of the resource. */
const BOOKKEEPING = /^(created|modified|sourcePosition|stackTrace)\b/;
/** These are what an upgrade is meant to change in a provider's record, and its id is random. */
const PROVIDERS_OWN = /^(id|(inputs|outputs)\.(version|__internal))\b/;

/** Lists of options are in no fixed order. A rename is a difference of one resource, not of each that refers to it. */
function normalised(options) {
  const sorted = (_, value) => (Array.isArray(value) ? value.toSorted() : value);
  return JSON.parse(withoutRenames(JSON.stringify(options, sorted)));
}

/** The leaves of each resource, by URN. A default provider is named after its version, so it is left out. */
export function recordsOf(resources) {
  const records = new Map();
  for (const { urn, inputs, outputs, provider, id, ...options } of resources) {
    const isProvider = options.type.startsWith("pulumi:providers:");
    if (isProvider && nameOf(urn).startsWith("default")) continue;
    const providerName = provider
      ?.split("::")
      .at(-2)
      .replace(/^default.*/, "default");
    const leaves = leavesOf({ ...normalised(options), name: nameOf(urn), id, provider: providerName, inputs, outputs });
    for (const path of leaves.keys()) {
      if (BOOKKEEPING.test(path) || (isProvider && PROVIDERS_OWN.test(path))) leaves.delete(path);
    }
    records.set(withoutRenames(urn), leaves);
  }
  return records;
}

export function compareStates(old, bumped, context) {
  const [before, after] = [recordsOf(old.resources), recordsOf(bumped.resources)];
  return keysOf(before, after).flatMap((urn) => {
    if (!before.has(urn)) return [{ urn, what: "only the new state has it", isSerious: context.isUp }];
    if (!after.has(urn)) return [{ urn, what: "only the old state has it", isSerious: context.isUp }];
    return compareRecords(urn, before.get(urn), after.get(urn), context);
  });
}

export function compareRecords(urn, before, after, { isUp, outputsRead, outputsToKeep, refreshed }) {
  const isStack = urn.includes("::pulumi:pulumi:Stack::");
  const isStillHeld = (secret) => [...after.values()].some(({ value }) => value === secret.value);

  return changedPaths(before, after).flatMap((path) => {
    const [was, is] = [before.get(path), after.get(path)];
    const what = showChange(path, before, after);
    const [field, property] = path.split(".");

    if (isExposed(was, is)) return [serious(urn, `a secret in clear, ${what}`)];
    if (was?.isSecret && !isStillHeld(was)) return [{ urn, what: `a lost secret, ${what}`, isSerious: isUp }];
    if (GUARDS.test(field)) return [serious(urn, what)];
    if (isStack && field === "outputs" && was?.value !== is?.value) return [serious(urn, `a stack output, ${what}`)];
    const output = field === "outputs" && !isStack ? `${nameOf(urn)}.${property}` : undefined;
    if (outputsToKeep.includes(output)) return [serious(urn, `a fact overwritten, ${what}`)];

    const cameSooner = refreshed.has(urn) && isSame(is, refreshed.get(urn).get(path));
    if (cameSooner) return [];
    const isUnread = output !== undefined && !outputsRead.includes(output);
    const isAddedOrRespelled = is !== undefined && !was?.isSecret;
    return isUnread && isAddedOrRespelled ? [] : [minor(urn, what)];
  });
}

function isExposed(was, is) {
  if (!is || is.isSecret) return false;
  return was?.value === is.value || String(is.value).includes(SECRET_MARK);
}
