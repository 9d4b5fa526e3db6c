import { posix } from "node:path";
import { Session } from "../actions/open-project.js";
import { distinctBy } from "../core/collections.js";
import { toFailure } from "../core/errors.js";
import { findProject } from "../project/project.js";
import { RunStore } from "../runs/run-store.js";
import { commitEarlierRuns, owingCommit, type Paid } from "../upgrade/owed-commits.js";
import type { Entry } from "./agenda/build-agenda.js";
import type { Pass } from "./agenda/pass.js";
import { type Fleet, optionsForProject } from "./config/open-fleet.js";
import { UNKNOWN_STACKS } from "./inventory/inventory.js";

/**
 * A job may have been killed between a run's confirmation and its git commit. Those stacks need no run any more, so a
 * pass that commits sees to their files first, whatever wave they are in.
 */
export async function withOwedCommits(fleet: Fleet, pass: Pass): Promise<Pass> {
  if (!pass.commit || pass.dryRun) return pass;
  const result = { ...pass, notices: [...pass.notices], files: [...(pass.files ?? [])] };
  const readable = pass.entries.filter(({ name }) => name !== UNKNOWN_STACKS);
  for (const entry of distinctBy(readable, ({ folder }) => folder)) {
    const { files, notices, gitCommit } = await commitIn(fleet, entry).catch(
      (error): Paid => ({ files: [], notices: [], gitCommit: { error: toFailure(error) } }),
    );
    result.files.push(...files.map((path) => posix.join(entry.folder, path)));
    result.notices.push(...notices.map((notice) => ({ ...notice, message: `${entry.project}: ${notice.message}` })));
    result.uncommitted ??= gitCommit?.error;
  }
  return result;
}

async function commitIn(fleet: Fleet, entry: Entry): Promise<Paid> {
  const options = await optionsForProject(fleet, entry);
  const owing = await owingCommit(new RunStore(await findProject(options.cwd ?? "."), options));
  if (owing.length === 0) return { files: [], notices: [] };
  return Session.use(options, {}, (session) => session.exclusively("write", () => commitEarlierRuns(session)));
}
