import type { Report } from "../core/report.js";

/** Every fleet command passes this on, and few call it, so the Markdown printer is loaded on demand. */
export async function pullRequestText(rehearsal: Report): Promise<string> {
  const { renderPullRequest } = await import("../report/pull-request.js");
  return renderPullRequest(rehearsal);
}
