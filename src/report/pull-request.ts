import type { Report } from "../core/report.js";
import { counted } from "../core/text.js";
import { renderMarkdown } from "./markdown.js";
import type { ReportVerdict } from "./verdict.js";

/** The text of a proposal's pull request: what merging it means, and then the report of its rehearsal. */
export function renderPullRequest(rehearsal: Report): string {
  const verdict: ReportVerdict = {
    summary: `upgrade-stack has rehearsed these edits on ${counted(rehearsal.stacks.length, "stack")}, and has written no state.`,
    next: "After the merge, it moves the states. Do not run `pulumi up` on a stack until then: `upgrade-stack status --check` tells when that is safe.",
  };
  return renderMarkdown(rehearsal, { verdict });
}
