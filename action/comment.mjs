// The step of action.yml that puts a rehearsal's report in a comment on the pull request.
// All workflows of a repository comment as the same bot, so a hidden first line marks which comment is this step's.
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";

const { env } = process;

function gh(args, input) {
  return execFileSync("gh", args, { input, encoding: "utf8", maxBuffer: Number.POSITIVE_INFINITY });
}

function markerOfStep() {
  // The reference is the workflow's file, then "@" and the branch.
  const [workflowFile] = env.GITHUB_WORKFLOW_REF.split("@");
  const step = JSON.stringify([workflowFile, env.GITHUB_JOB, env.MATRIX, env.SUBJECT]);
  return `<!-- upgrade-stack ${createHash("sha256").update(step).digest("hex").slice(0, 16)} -->`;
}

/** A step that fails before the rehearsal leaves no report, and an earlier commit's verdict must not stand for it. */
function reportOfStep() {
  const report = existsSync(env.REPORT) ? readFileSync(env.REPORT, "utf8") : "";
  const run = `${env.GITHUB_SERVER_URL}/${env.GITHUB_REPOSITORY}/actions/runs/${env.GITHUB_RUN_ID}`;
  return report || `## ❌ failed\n\nThe rehearsal did not finish. [The workflow run](${run}) says why.\n`;
}

function publish(marker, report) {
  const body = `${marker}\n\n${report}`;
  const { comments } = JSON.parse(gh(["pr", "view", env.PULL_REQUEST, "--json", "comments"]));
  // Anyone can copy the marker, and the token may edit anyone's comment, so the author counts too.
  const earlier = comments.findLast((comment) => comment.viewerDidAuthor && comment.body.startsWith(marker));
  if (!earlier) {
    gh(["pr", "comment", env.PULL_REQUEST, "--body-file", "-"], body);
    return;
  }
  const { host, hash } = new URL(earlier.url);
  const path = `repos/${env.GITHUB_REPOSITORY}/issues/comments/${hash.replace("#issuecomment-", "")}`;
  gh(["api", path, "--hostname", host, "--method", "PATCH", "--input", "-"], JSON.stringify({ body }));
}

try {
  publish(markerOfStep(), reportOfStep());
} catch {
  // The verdict is the rehearsal's alone. gh has printed its own error.
  console.log(
    '::warning::The comment could not be written. It needs gh, and the permission "pull-requests: write". The report is in the job summary.',
  );
}
