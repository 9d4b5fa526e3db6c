// Compares what the provider was told to create, update and delete.
import values from "../support/stand-ins/values.cjs";
import { compareRecords } from "./compare-states.mjs";
import { nameOf, serious, withoutRenames } from "./differences.mjs";
import { changedPaths, keysOf, leavesOf, showChange } from "./leaves.mjs";

/** The creates, updates and deletes in their order, each under a key that its twin has too. */
function writesOf({ journal }) {
  const writes = new Map();
  for (const entry of journal.filter(({ refused }) => !refused)) {
    const urn = withoutRenames(entry.urn);
    let key = `${entry.method} ${urn}`;
    while (writes.has(key)) key += " again";
    writes.set(key, { ...entry, urn });
  }
  return writes;
}

export function compareWrites(old, bumped, context) {
  const [before, after] = [writesOf(old), writesOf(bumped)];
  return keysOf(before, after).flatMap((key) => {
    const [was, is] = [before.get(key), after.get(key)];
    if (!was) return [serious(is.urn, `an added ${is.method}`)];
    if (!is) return [{ urn: was.urn, what: `a missing ${was.method}`, isSerious: !isNeedless(was) }];
    return compareValuesSent(was, is, context);
  });
}

/** An update that sends the inputs which the resource already has is one that nobody asked for. */
function isNeedless({ method, inputs, oldInputs }) {
  return method === "Update" && changedPaths(leavesOf(oldInputs), leavesOf(inputs)).length === 0;
}

function compareValuesSent(was, is, context) {
  const { urn, method } = was;
  const sent = ({ id, inputs, config }) => leavesOf(values.plain({ id, inputs, config }));
  const [before, after] = [sent(was), sent(is)];
  // A provider's new settings are judged in its own record.
  const isNewSetting = (path) => path === "config.version" || (path.startsWith("config.") && !before.has(path));
  const isRefreshedId = (path) => path === "id" && is.id === context.refreshed.get(urn)?.get("id")?.value;
  const changed = changedPaths(before, after).filter((path) => !isNewSetting(path) && !isRefreshedId(path));
  const differences = changed.map((path) => serious(urn, `${method} is sent ${showChange(path, before, after)}`));
  if (method !== "Delete") return differences;

  // A delete is given the outputs in the state, so they are held to the same standard as there.
  const given = ({ outputs }) => leavesOf({ outputs });
  const inOutputs = compareRecords(urn, given(was), given(is), context);
  return [...differences, ...inOutputs.map((each) => ({ ...each, what: `Delete is given ${each.what}` }))];
}

/** The order of two writes is determined if they are of one resource, or of one and another that depends on it. */
export function compareOrder(old, bumped, { isUp }) {
  function dependsIn(twin, dependent, dependency) {
    const resources = isUp ? twin.resources : twin.before;
    const { dependencies = [] } = resources.find(({ urn }) => withoutRenames(urn) === dependent) ?? {};
    return dependencies.map(withoutRenames).includes(dependency);
  }
  const dependsInBoth = (one, other) => dependsIn(old, one, other) && dependsIn(bumped, one, other);
  const areTied = (one, other) => one === other || dependsInBoth(one, other) || dependsInBoth(other, one);

  const writes = writesOf(old);
  const newOrder = [...writesOf(bumped).keys()];
  const oldOrder = [...writes.keys()].filter((key) => newOrder.includes(key));
  const differences = [];
  for (const [index, earlier] of oldOrder.entries()) {
    for (const later of oldOrder.slice(index + 1)) {
      const [first, second] = [writes.get(earlier), writes.get(later)];
      if (newOrder.indexOf(earlier) < newOrder.indexOf(later) || !areTied(first.urn, second.urn)) continue;
      differences.push(serious(second.urn, `${second.method} comes before ${first.method} of ${nameOf(first.urn)}`));
    }
  }
  return differences;
}
