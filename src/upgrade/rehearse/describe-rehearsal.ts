import { unreadNotices } from "../../core/gate/refresh-limits.js";
import { describeHop, type Hop } from "../../core/path/hops.js";
import { hopsToLearnFrom } from "../../core/repair/learned-plan.js";
import type { HopReport, Notice, StackReport } from "../../core/report.js";
import { counted } from "../../core/text.js";
import type { PreparedStack } from "../prepare/prepare.js";
import { patchedConfig, type Rehearsing } from "./hop.js";
import type { PathResult } from "./make-hops.js";
import type { RehearsalOptions } from "./rehearsal-tools.js";
import { storedConfigNotices } from "./stored-config-notices.js";

/** The stack's report with the hops as they were made, and what was noticed on the way. The verdict is still to come. */
export function describeRehearsal(
  { stack, report }: PreparedStack,
  rehearsing: Rehearsing,
  { result, limits }: PathResult,
  options: RehearsalOptions,
): StackReport {
  const { hops } = result;
  const attempts = result.kind === "stopped" ? result.attempts : result.made;
  const config = patchedConfig(rehearsing, stack.storedConfig ? undefined : stack.configText, hops);
  const patchedAt = (hop: Hop) => attempts.find((attempt) => attempt.hop === hop)?.patched;
  const patchesAt = (hop: Hop): HopReport["patches"] => [
    ...(patchedAt(hop)?.applied ?? []),
    ...(config.hops.get(hop)?.patches ?? []),
  ];
  // To a reader, a hop that repeats a version is part of the one that reached it.
  const repeatsOf = ({ bump, version }: Hop): Hop[] =>
    hops.filter((hop) => hop.repeats && hop.bump === bump && hop.version === version);
  const versionHops = hops.filter((hop) => !hop.repeats);

  return {
    ...report,
    hops: versionHops.map((hop) => describeHop(hops, hop, [hop, ...repeatsOf(hop)].flatMap(patchesAt))),
    notices: [
      ...report.notices,
      ...rehearsing.scratch.notices,
      ...storedConfigNotices(stack, rehearsing, hops, options),
      ...hops.flatMap((hop) => patchedAt(hop)?.notices ?? []),
      ...config.notices,
      ...unreadNotices(result.kind === "stopped" ? (result.failure?.made ?? attempts) : attempts, limits),
      ...(result.kind === "stopped" ? result.notices : offerLearn(hopsToLearnFrom(hops), options)),
    ],
  };
}

function offerLearn(hops: readonly Hop[], { learn }: RehearsalOptions): Notice[] {
  const count = hops.filter((hop) => hop.searched).length + hops.flatMap((hop) => hop.extra).length;
  const message = `The rehearsal has worked out ${counted(count, "stop or repair", "stops or repairs")}, which --learn FILE saves as a plan.`;
  return count > 0 && !learn ? [{ kind: "repair", message }] : [];
}
