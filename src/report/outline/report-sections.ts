import { distinctBy, groupBy } from "../../core/collections.js";
import { nameFiles, nameStack, type Report, type SourceSite } from "../../core/report.js";
import { parseUrn } from "../../core/state/urn.js";
import { atMost, counted } from "../../core/text.js";
import type { FleetStackReport } from "../../fleet/execution/fleet-report.js";
import type { ReportKind } from "../verdict.js";
import { anomalyEntriesAcrossStacks } from "./anomaly-entries.js";
import { capped, type ListLimits, listOf, type OutlineBlock, type OutlineItem, type OutlineSection } from "./blocks.js";
import { advisoryList, noticeList } from "./notice-items.js";
import { span } from "./spans.js";
import { type NumberedStack, numberedStacks, stackNames, stackSpan } from "./stack-names.js";

const MAX_NAMED_FINDINGS = 5;

type ReportSectionMaker = (report: Report, limits: ListLimits, kind: ReportKind) => OutlineSection;

/** The sections that are about the whole project or fleet. Those named "all…" gather what the stacks have. */
export const REPORT_SECTIONS = {
  notices: ({ notices }, limits) => ({ title: ["Notices"], blocks: noticeList(notices, limits) }),
  remainingSites,
  unblockingCommands,
  sourceDiff,
  files,
  filesToApprove,
  allAnomalies: (report, limits) => ({ title: ["Anomalies"], blocks: anomalyEntriesAcrossStacks(report, limits) }),
  allReasons,
  allAdvisories,
  allPending,
  allNotices,
} satisfies Record<string, ReportSectionMaker>;

/** An upgrade reports each site as an anomaly too, so a site is left out if such an anomaly gives the same advice. */
function remainingSites({ rewrite, stacks }: Report): OutlineSection {
  const siteAnomalies = stacks.flatMap(({ anomalies }) => anomalies).filter(({ kind }) => kind === "source-edit");
  const adviceGiven = new Set(siteAnomalies.map(({ hint }) => hint));
  const sites = (rewrite?.remaining ?? []).filter(({ advice }) => !adviceGiven.has(advice));
  return { title: ["To edit by hand"], blocks: listOf(sites.map(siteItem)) };
}

function siteItem({ file, line, reason, advice }: SourceSite): OutlineItem {
  return {
    line: [span("subject", `${file}:${line}`), ": ", span("prose", reason)],
    details: [{ line: ["Try: ", span("prose", advice)] }],
  };
}

/** Each stack of a fleet that has anomalies, with their resources and the command to go on with. */
function unblockingCommands(report: Report): OutlineSection {
  const stacks: (NumberedStack & Partial<FleetStackReport>)[] = numberedStacks(report);
  const blocks = stacks.flatMap((stack): OutlineBlock[] => {
    if (!stack.unblocking) return [];
    const { unblocks, command } = stack.unblocking;
    const findings = stack.anomalies.map(({ kind, urn }) => (urn ? `${kind} of ${parseUrn(urn).name}` : kind));
    const named = atMost(MAX_NAMED_FINDINGS, [...new Set(findings)], "finding").join(", ");
    const purpose = purposeOfCommand(stack, unblocks);
    return [
      { kind: "line", line: [stackSpan(stack), `: ${named}. ${purpose}:`] },
      { kind: "command", text: command },
    ];
  });
  return { title: ["Next, for each stack with anomalies"], blocks };
}

function purposeOfCommand({ anomalies }: NumberedStack, unblocks: boolean): string {
  if (!unblocks) return "No flag accepts that. To try an edit, or look for a better release";
  const destroys = anomalies.some(({ kind }) => kind === "replace" || kind === "delete");
  return destroys
    ? "Try the advice first. To go ahead, which asks at a terminal before it allows a loss"
    : "To go ahead";
}

function sourceDiff({ rewrite }: Report): OutlineSection {
  return { title: ["Edits to the source"], blocks: rewrite?.diff ? [{ kind: "diff", text: rewrite.diff }] : [] };
}

function files(report: Report, limits: ListLimits, kind: ReportKind): OutlineSection {
  const items = nameFiles(report.files).map((file) => ({ line: [span("code", file)] }));
  return { title: [filesTitle(report, kind)], blocks: listOf(capped(items, limits.items)) };
}

function filesTitle(report: Report, kind: ReportKind): string {
  if (kind === "rollback") return "Files to restore";
  // A fleet keeps each run with its stacks, and so has no `run` of its own.
  const hasUpgraded = report.stacks.some(({ status }) => status === "upgraded");
  return report.run || report.rewrite?.written || hasUpgraded ? "Files changed" : "Files to change";
}

/**
 * The files, only while they are yet to be written. Afterwards the verdict speaks of them, and a rewrite has its diff.
 */
function filesToApprove(report: Report, limits: ListLimits, kind: ReportKind): OutlineSection {
  const section = files(report, limits, kind);
  const isYetToBeWritten = report.status === "rehearsed" || report.status === "proposed";
  return isYetToBeWritten && kind !== "rewrite" ? section : { ...section, blocks: [] };
}

/** Why stacks are not on the target. Stacks with an identical reason share an item. */
function allReasons(report: Report, limits: ListLimits): OutlineSection {
  const notOnTarget = numberedStacks(report).filter(({ status }) => status !== "upgraded" && status !== "up-to-date");
  const explained = notOnTarget.filter(({ reason }) => reason);
  const items = groupBy(explained, ({ reason = "" }) => reason).map((stacks) => ({
    line: stackNames(stacks.map(stackSpan), limits.namedStacks),
    details: [{ line: [span("prose", stacks[0].reason ?? "")] }],
  }));
  return { title: ["Reasons"], blocks: listOf(items) };
}

function allAdvisories({ stacks }: Report): OutlineSection {
  const advisories = stacks.flatMap((stack) => stack.advisories);
  // A project's own plan can override an advisory, so the id alone does not make two of them the same.
  const distinct = distinctBy(advisories, ({ provider, id, reason }) => JSON.stringify([provider, id, reason]));
  return { title: ["Advisories"], blocks: advisoryList(distinct) };
}

function allPending(report: Report): OutlineSection {
  const stacks = numberedStacks(report).filter(({ pendingChanges }) => pendingChanges.length > 0);
  const items = stacks.map((stack) => ({
    line: [stackSpan(stack), `: ${counted(stack.pendingChanges.length, "change")}`],
  }));
  return { title: ["Pending for the next `up`"], blocks: listOf(items) };
}

function allNotices({ notices, stacks }: Report, limits: ListLimits): OutlineSection {
  const ofStacks = stacks.flatMap((stack) =>
    stack.notices.map((notice) => ({ ...notice, message: `${nameStack(stack)}: ${notice.message}` })),
  );
  return { title: ["Notices"], blocks: noticeList([...notices, ...ofStacks], limits) };
}
