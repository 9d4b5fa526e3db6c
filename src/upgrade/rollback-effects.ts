import semver from "semver";
import type { Session } from "../actions/open-project.js";
import type { Notice } from "../core/report.js";
import { useOf } from "../core/state/providers.js";
import type { RunRecord } from "../runs/record.js";
import { filesWritten } from "../runs/restore-files.js";
import { otherStacks } from "./prepare/select-stacks.js";
import { declaredVersions } from "./program-versions.js";

/** A bump that was not the run's own stays, so the next `up` would make the jump that the upgrade was to avoid. */
export async function programLeftAhead(session: Session, record: RunRecord): Promise<Notice[]> {
  // The rollback is done, and stands even if the manifest cannot be read.
  const declared = await declaredVersions(session).catch(() => undefined);
  return record.targets.flatMap(({ provider, to }): Notice[] => {
    const from = record.stacks.map((stack) => stack.from[provider] ?? to).find((version) => version !== to);
    const message = `The program is still on ${provider} ${to}, and the state is back on ${from}. Revert the bump, with any edits that were made for it, or upgrade again, before the next \`pulumi up\`.`;
    return from && declared?.get(provider) === to ? [{ kind: "recovery", message }] : [];
  });
}

/** The stacks that will still be on the new version afterwards, whose state the old SDK could not read. */
export async function stacksThatNeedFiles(
  session: Session,
  record: RunRecord,
): Promise<{ neededBy: string[]; notices: Notice[] }> {
  const hasMoved = record.packages.touched || filesWritten(record).some(({ role }) => role === "dependencies");
  // No run can have started after one that never finished.
  if (!record.finishedAt || !hasMoved) return { neededBy: [], notices: [] };
  const others = await otherStacks(
    session,
    record.stacks.flatMap(({ name, written }) => (written ? [name] : [])),
  );
  const needing = others.filter(({ state }) =>
    record.targets.some(({ provider, to }) => {
      const from = record.stacks[0]?.from[provider] ?? to;
      const versions = (state && useOf(state, provider)?.versions) || [];
      return versions.some((version) => version === to || (semver.gt(version, to) && semver.gt(version, from)));
    }),
  );
  const notices = others
    .filter(({ state }) => !state)
    .map(
      ({ name }): Notice => ({
        kind: "not-checked",
        message: `The state of ${name} could not be read. If it is on the new version, do not deploy it with the restored files.`,
      }),
    );
  return { neededBy: needing.map(({ name }) => name), notices };
}
