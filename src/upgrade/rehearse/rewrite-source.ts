import semver from "semver";
import type { Anomaly, Notice, Report, RewriteReport, StackReport } from "../../core/report.js";
import { reportOf } from "../../core/report.js";
import { concerns, crosses } from "../../core/rules/rules.js";
import { typesIn } from "../../core/state/state.js";
import type { Program } from "../../project/program.js";
import { isRewritable } from "../../project/source-files.js";
import type { SourceBump } from "../../rewrite/rewrite-program.js";
import type { Prepared } from "../prepare/prepare.js";
import type { RehearsalTools } from "./rehearse-stack.js";

/** Works out the edits to the source, and has the copies on the targets made with them. */
export async function rewriteSource(
  { copies, plugins, scratch, events }: RehearsalTools,
  prepared: Prepared,
): Promise<Required<Pick<Report, "rewrite" | "notices">>> {
  const { describeRewrite, rewriteProgram } = await import("../../rewrite/rewrite-program.js");
  const program = copies.original;
  const rewritten = await rewriteProgram(
    { program, scratch, events, schemaOf: (plugin, version) => plugins.schema(plugin, version) },
    await sourceBumps(program, prepared),
  );
  copies.edits = rewritten.edits;
  return { rewrite: describeRewrite(rewritten), notices: rewritten.notices };
}

/** On a bot's branch the manifest has moved already, and only the states tell what the source was written for. */
async function sourceBumps(program: Program, { targets, due }: Prepared): Promise<SourceBump[]> {
  const declared = await program.declaredVersions();
  return targets.flatMap(({ provider, to }) => {
    const bumps = due
      .flatMap(({ paths }) => paths.map(({ bump }) => bump))
      .filter(({ plugin }) => plugin.name === provider);
    const [oldest] = bumps.toSorted((a, b) => semver.compare(a.from, b.from));
    const current = declared.get(provider);
    const from = current && semver.major(current) < semver.major(to) ? current : oldest?.from;
    return oldest && from && semver.lt(from, to) ? [{ ...oldest, from }] : [];
  });
}

/** No rehearsal can vouch for a site that was not rewritten, since the SDK may drop an old name in silence. */
export function blockedBySource({ report, due }: Prepared, { remaining }: RewriteReport): Report {
  const anomalies = remaining.map(
    ({ file, line, reason, advice }): Anomaly => ({
      kind: "source-edit",
      cause: "program",
      paths: [],
      message: `${file}:${line}: ${reason}`,
      hint: advice,
    }),
  );
  const stacks = report.stacks.map(
    (stack): StackReport =>
      due.some((each) => each.report === stack) ? { ...stack, status: "blocked", anomalies } : stack,
  );
  return reportOf(stacks, { targets: report.targets, notices: report.notices });
}

/** For a run without `--rewrite`. It loads no SDK, so it goes by the advice that was given and by the plans. */
export function offerRewrite(program: Program, { due }: Prepared, stacks: readonly StackReport[]): Notice[] {
  const mayHelp = due.some(({ stack, paths, report }) => {
    const { anomalies = [] } = stacks.find(({ name }) => name === report.name) ?? {};
    const hasRule = paths.some(({ bump: { rules, from, to } }) =>
      [...rules.rewrites, ...rules.patches.filter(({ rewrite }) => rewrite)].some(
        (rule) => rule.types && crosses(from, to, rule.at) && concerns(rule, typesIn(stack.state)),
      ),
    );
    return anomalies.some(
      ({ kind, cause }) =>
        (kind === "error" && cause === "program") || (hasRule && ["error", "update", "replace"].includes(kind)),
    );
  });
  const message =
    "The program seems to need edits. With --rewrite, the run makes those that are certain, and lists the rest.";
  return mayHelp && !program.inline && isRewritable(program.project) ? [{ kind: "rewrite", message }] : [];
}
