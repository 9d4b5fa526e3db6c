import type { ListLimits } from "./blocks.js";
import type { REPORT_SECTIONS } from "./report-sections.js";
import type { STACK_SECTIONS } from "./stack-sections.js";

/**
 * The order and the length of one form of a report. Forms differ in these because they are read differently, but each
 * must have every section that holds advice: anomalies, notices, advisories, remaining sites and a fleet's commands.
 */
export interface ReportForm {
  beforeStacks: readonly (keyof typeof REPORT_SECTIONS)[];
  inEachStack: readonly (keyof typeof STACK_SECTIONS)[];
  afterStacks: readonly (keyof typeof REPORT_SECTIONS)[];
  stackOrder: "as-reported" | "gravest-first";
  limits: ListLimits;
}

/**
 * A terminal shows the end of its output, so what matters most comes last. People approve from it, so lists are whole.
 */
export const TERMINAL_FORM: ReportForm = {
  beforeStacks: ["sourceDiff"],
  inEachStack: ["path", "advisories", "pending", "allowances", "notices", "anomalies"],
  afterStacks: ["remainingSites", "notices", "filesToApprove"],
  stackOrder: "as-reported",
  limits: { items: Infinity, patchedResources: 5, namedStacks: 10 },
};

/** A fleet has too many stacks for a terminal to show one by one, so their findings are gathered under a table. */
export const FLEET_TERMINAL_FORM: ReportForm = {
  ...TERMINAL_FORM,
  beforeStacks: [],
  inEachStack: [],
  afterStacks: [
    "allAnomalies",
    "sourceDiff",
    "remainingSites",
    "allReasons",
    "allAdvisories",
    "allPending",
    "allNotices",
    "unblockingCommands",
  ],
};

/** GitHub limits a comment's size, so what matters most comes first, and short lists leave room for every stack. */
export const MARKDOWN_FORM: ReportForm = {
  beforeStacks: ["unblockingCommands", "notices"],
  inEachStack: ["anomalies", "pending", "allowances", "notices", "advisories", "path"],
  afterStacks: ["remainingSites", "files", "sourceDiff"],
  stackOrder: "gravest-first",
  limits: { items: 50, patchedResources: 0, namedStacks: 10 },
};

/** A page folds each stack's sections away, so the anomalies of all stacks are also gathered at the top. */
export const PAGE_FORM: ReportForm = {
  beforeStacks: ["allAnomalies", "unblockingCommands"],
  inEachStack: ["anomalies", "pending", "allowances", "notices", "advisories", "path", "run"],
  afterStacks: ["remainingSites", "notices", "files", "sourceDiff"],
  stackOrder: "as-reported",
  limits: { items: Infinity, patchedResources: 0, namedStacks: Infinity },
};
