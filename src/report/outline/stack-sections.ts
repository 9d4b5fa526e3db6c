import { type Group, groupBy } from "../../core/collections.js";
import type { AppliedPatch, HopReport, PendingChange, Report, StackReport, UsedAllowance } from "../../core/report.js";
import { counted } from "../../core/text.js";
import { anomalyEntries } from "./anomaly-entries.js";
import { capped, type ListLimits, listOf, type OutlineItem, type OutlineSection } from "./blocks.js";
import { changeItem, valueItems } from "./change-items.js";
import { advisoryList, noticeList } from "./notice-items.js";
import { GAP, type OutlineLine, resourceSpans, span, unwrapped } from "./spans.js";

type StackSectionMaker = (stack: StackReport & Pick<Report, "run">, limits: ListLimits) => OutlineSection;

/** The sections that are about one stack. */
export const STACK_SECTIONS = {
  anomalies: ({ anomalies }, limits) => ({ title: ["Anomalies"], blocks: anomalyEntries(anomalies, limits) }),
  notices: ({ notices }, limits) => ({ title: ["Notices"], blocks: noticeList(notices, limits) }),
  advisories: ({ advisories }) => ({ title: ["Advisories"], blocks: advisoryList(advisories) }),
  pending: pendingSection,
  allowances: allowancesSection,
  path: pathSection,
  run: ({ run }) => ({ title: ["Run"], blocks: run ? [{ kind: "line", line: [span("code", run.id)] }] : [] }),
} satisfies Record<string, StackSectionMaker>;

function pendingSection({ pendingChanges }: StackReport, limits: ListLimits): OutlineSection {
  const items = pendingChanges.map((change) => pendingItem(change, limits));
  return { title: ["The next `up` will do this"], blocks: listOf(capped(items, limits.items)) };
}

function pendingItem(change: PendingChange, limits: ListLimits): OutlineItem {
  const { line, details } = changeItem([`${change.kind} `, ...resourceSpans(change.urn)], change, limits);
  return { line: [...line, " (", ...whyAccepted(change), ")"], details };
}

function whyAccepted({ because, allowance = "" }: PendingChange): OutlineLine {
  switch (because) {
    case "baseline":
      return ["already there"];
    case "drift":
      return ["accepted drift"];
    case "allowance":
      return ["allowed by ", span("code", allowance)];
  }
}

function allowancesSection({ allowances = [] }: StackReport, limits: ListLimits): OutlineSection {
  const items = allowances.map((allowance) => allowanceItem(allowance, limits));
  return { title: ["Allowances used"], blocks: listOf(capped(items, limits.items)) };
}

function allowanceItem({ id, reason, changes }: UsedAllowance, limits: ListLimits): OutlineItem {
  const accepted = changes.map(({ kind, urn, paths }) =>
    changeItem([`${kind} `, ...resourceSpans(urn)], { paths }, limits),
  );
  return { line: [span("code", id), ": ", unwrapped(reason)], details: capped(accepted, limits.items) };
}

function pathSection({ hops }: StackReport, limits: ListLimits): OutlineSection {
  const items = hops.map((hop) => hopItem(hop, limits));
  return { title: ["Path"], blocks: listOf(capped(items, limits.items)) };
}

function hopItem({ provider, from, version, reason, patches }: HopReport, limits: ListLimits): OutlineItem {
  const patchItems = groupBy(patches, ({ id }) => id).map((applications) => patchItem(applications, limits));
  return {
    line: [span("hop", `${provider} ${from} → ${version}`), GAP, unwrapped(reason)],
    details: capped(patchItems, limits.items),
  };
}

/** One patch, with the resources that it was applied to. */
function patchItem(applications: Group<AppliedPatch>, limits: ListLimits): OutlineItem {
  const { id, reason } = applications[0];
  const patch = ["patch ", span("subject", id)];
  if (limits.patchedResources === 0) {
    return { line: [...patch, `, on ${counted(applications.length, "resource")}: `, unwrapped(reason)] };
  }
  const resources = applications.map(({ urn, edits }) => ({
    line: resourceSpans(urn),
    details: valueItems(edits, limits),
  }));
  return { line: [...patch, ": ", unwrapped(reason)], details: capped(resources, limits.patchedResources, "resource") };
}
