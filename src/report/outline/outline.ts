import type { Failure } from "../../core/errors.js";
import { gravestFirst, nameTargets, type Report, type Status } from "../../core/report.js";
import type { ReportKind } from "../verdict.js";
import { type OutlineSection, withoutEmpty } from "./blocks.js";
import type { ReportForm } from "./forms.js";
import { REPORT_SECTIONS } from "./report-sections.js";
import { numberedStacks } from "./stack-names.js";
import { outlineOfStack, type StackOutline } from "./stack-outline.js";

/**
 * What a report shows beside its verdict, grouped and in order, for one project or a fleet. A printer turns all of it
 * into markup, and chooses nothing to leave out.
 */
export interface Outline {
  status: Status;
  /** `aws 7.0.0, eks 4.0.0`, or empty if the command failed before it knew its targets. */
  targets: string;
  failure?: Failure;
  beforeStacks: OutlineSection[];
  stacks: StackOutline[];
  afterStacks: OutlineSection[];
}

export function outlineOf(report: Report, form: ReportForm, kind: ReportKind = "upgrade"): Outline {
  const sectionsNamed = (names: ReportForm["beforeStacks"]): OutlineSection[] =>
    withoutEmpty(names.map((name) => REPORT_SECTIONS[name](report, form.limits, kind)));

  const stacks = numberedStacks(report).map((stack) => outlineOfStack(stack, report, form));
  if (form.stackOrder === "gravest-first") stacks.sort(gravestFirst);

  return {
    status: report.status,
    targets: nameTargets(report.targets, ", "),
    failure: report.error,
    beforeStacks: sectionsNamed(form.beforeStacks),
    stacks,
    afterStacks: sectionsNamed(form.afterStacks),
  };
}
