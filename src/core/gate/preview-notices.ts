// Notices about a preview: changes that cannot reach the cloud, and things that the gate could not check.

import { groupBy } from "../collections.js";
import type { Notice } from "../report.js";
import { packageProvidedBy } from "../state/providers.js";
import { type Difference, type Masking, namePaths } from "./changes.js";
import type { RecordedChange } from "./compare-plans.js";
import type { CopyEffects } from "./copy-effects.js";
import type { EngineLog, EngineStep } from "./engine-log.js";
import type { Excused } from "./excuses.js";
import { outputsWithEmptyAdditions } from "./stack-outputs.js";

/** Notices for the steps that change nothing in the cloud, and for stack outputs that the preview could not show. */
export function noticesIn({ steps, stackOutputs }: EngineLog): Notice[] {
  const notices = steps.flatMap((step) => noticeForStep(step) ?? []);
  const { urn, unverified } = stackOutputs;
  for (const name of outputsWithEmptyAdditions(stackOutputs)) {
    const message = `The next \`up\` adds only empty values to the stack output ${name}.`;
    notices.push({ kind: "recorded", urn, message });
  }
  if (unverified.length > 0) {
    const message = `Not checked: whether these secret stack outputs change: ${unverified.join(", ")}.`;
    notices.push({ kind: "not-checked", urn, message });
  }
  return notices;
}

function noticeForStep({ op, urn, type, paths }: EngineStep): Notice | undefined {
  if (op === "import" && paths.length === 0) {
    return { kind: "import", urn, message: "The next `up` imports this resource as it is." };
  }
  if (op !== "update" || !packageProvidedBy(type)) return undefined;
  const settings = paths.length > 0 ? ` (${paths.join(", ")})` : "";
  return { kind: "provider", urn, message: `The next \`up\` records new settings for this provider${settings}.` };
}

export function recordedNotices(recorded: readonly RecordedChange[], masking: Masking): Notice[] {
  return groupBy(recorded, ({ urn }) => urn).map((group) => {
    const leaves = group.map(({ leaf }) => leaf);
    const message = `The next \`up\` records these anew in the state, with no effect on the cloud: ${namePaths(leaves, masking)}.`;
    return { kind: "recorded", urn: group[0].urn, message };
  });
}

export function droppedNotices(dropped: readonly Difference[]): Notice[] {
  const message =
    "On the old version, the next `up` would make a change to this resource. The target has no need of it.";
  return urnsOf(dropped).map((urn) => ({ kind: "recorded", urn, message }));
}

export function copyEffectNotices({ values }: CopyEffects): Notice[] {
  const message = "Not checked: whether the upgrade changes the values that the program makes from its own folder.";
  return urnsOf(values).map((urn) => ({ kind: "not-checked", urn, message }));
}

/** Notices for the differences that were excused by their path alone, because the values could not be compared. */
export function unsureExcuses(excused: readonly Excused[]): Notice[] {
  return excused.flatMap(({ urn, leaf, excuse }): Notice[] => {
    if (excuse.allowance) return [];
    if (!excuse.varies && !leaf?.isMasked) return [];
    const why = excuse.varies ? "has another value in every preview" : "holds a secret";
    const message = `Not checked: whether the upgrade also changes ${leaf?.shownPath}, which ${why}.`;
    return [{ kind: "not-checked", urn, message }];
  });
}

function urnsOf(items: readonly { urn: string }[]): string[] {
  return [...new Set(items.map(({ urn }) => urn))];
}
