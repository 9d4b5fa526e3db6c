// Compares what one command did on the old version with what it did on the new. It shares no code with the gate.
import { compareStates, recordsOf } from "./compare-states.mjs";
import { compareOrder, compareWrites } from "./compare-writes.mjs";
import { serious, withoutRenames } from "./differences.mjs";

/**
 * Each side is `{ failure, journal, before, resources }`. `outputsRead` names the outputs that the program reads.
 * `outputsToKeep` names those that hold a fact which no other spelling says.
 * `refreshedOnOld` is the old twin's state after its refresh: what the tool's refresh has only brought sooner.
 */
export function differencesAfter(command, old, bumped, known = {}) {
  const { outputsRead = [], outputsToKeep = [], refreshedOnOld = [] } = known;
  const isUp = command === "up";
  const context = { isUp, outputsRead, outputsToKeep, refreshed: recordsOf(isUp ? refreshedOnOld : []) };
  const differences = [
    ...compareFailures(old, bumped, context),
    ...compareWrites(old, bumped, context),
    ...compareOrder(old, bumped, context),
    ...compareStates(old, bumped, context),
  ];
  return differences.map((difference) => ({ command, ...difference }));
}

function compareFailures(old, bumped, { isUp }) {
  const refusedIn = ({ journal }) => journal.filter(({ refused }) => refused).map(({ urn }) => withoutRenames(urn));
  const [before, after] = [refusedIn(old), refusedIn(bumped)];
  const refusals = after
    .filter((urn) => !before.includes(urn))
    .map((urn) => ({ urn, what: "the provider refuses it", isSerious: isUp }));
  if (refusals.length > 0 || old.failure || !bumped.failure) return refusals;
  return [serious(undefined, `the command fails: ${bumped.failure.match(/error: .*/)?.[0]}`)];
}
