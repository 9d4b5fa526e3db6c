// Plays many cases. Those of one set-up share its deployed project, so they take turns.
import { caseOf } from "./cases.mjs";
import { openFixture } from "./fixture.mjs";
import { play } from "./play.mjs";

/** Returns the results in the order in which they came, and tells `onResult` of each. */
export async function playAll(seeds, { jobs = 1, onResult = () => {} } = {}) {
  const waiting = seeds.map(caseOf);
  const [fixtures, busy, cleanups, results] = [new Map(), new Set(), [], []];

  async function work() {
    for (;;) {
      const index = waiting.findIndex(({ setup }) => !busy.has(setup));
      if (index < 0) return;
      const [plan] = waiting.splice(index, 1);
      busy.add(plan.setup);
      if (!fixtures.has(plan.setup))
        fixtures.set(plan.setup, await openFixture(plan.setup, (cleanup) => cleanups.push(cleanup)));
      const broken = (error) => ({ injected: [], findings: [`the case broke off: ${error.stack}`], transcript: [] });
      const result = { ...plan, ...(await play(fixtures.get(plan.setup), plan).catch(broken)) };
      busy.delete(plan.setup);
      results.push(result);
      onResult(result);
    }
  }

  const ended = await Promise.allSettled(Array.from({ length: jobs }, work));
  for (const cleanup of cleanups) await cleanup();
  for (const { status, reason } of ended) if (status === "rejected") throw reason;
  return results;
}
