import { groupBy } from "../core/collections.js";
import type { Failure } from "../core/errors.js";
import {
  type Advisory,
  type Anomaly,
  type Change,
  gravestFirst,
  type HopReport,
  type Notice,
  nameFiles,
  nameStack,
  nameTargets,
  type PendingChange,
  type RemainingSite,
  type Report,
  type StackReport,
  type Status,
  type UsedAllowance,
} from "../core/report.js";
import { parseUrn, typeOf } from "../core/state/urn.js";
import { counted } from "../core/text.js";
import { alikeAnomalies, alikeResources, describeValue, suggestedPlan } from "./anomaly-text.js";
import { clipped, code, codeBlock, prose, tableRow } from "./markdown-text.js";
import { verdictOf } from "./verdict.js";

/** A little under GitHub's limits: 65,536 characters for a comment, and 1 MiB for a step's summary. */
export const MAX_COMMENT_BYTES = 64_000;
export const MAX_SUMMARY_BYTES = 1_000_000;

/** Entries beyond this many in one list are counted, so that one stack leaves room for the others. */
const MAX_LISTED = 50;
const MAX_TABLE_ROWS = 200;
const MAX_MESSAGE_CHARACTERS = 4000;
const CUT_SHORT = "\n_This report is cut short to fit GitHub's limit. `--json` has all of it._\n";

const ICONS: Record<Status, string> = {
  "rollback-failed": "🚨",
  failed: "❌",
  "rolled-back": "↩️",
  blocked: "⛔",
  inconclusive: "❓",
  skipped: "⏭️",
  "awaiting-approval": "⏸️",
  upgraded: "✅",
  rehearsed: "✅",
  "up-to-date": "✅",
};

/** Whole lines of Markdown. A document may end after any piece, and leaves nothing open. */
type Piece = string;

export interface MarkdownOptions {
  /** The verdict's heading is kept even if it alone is larger. By default, what fits in a comment. */
  maxBytes?: number;
  /** Plain text, in place of what is said of one project's upgrade. */
  verdict?: { summary: string; next?: string };
}

/** GitHub's Markdown. The verdict comes first and the gravest stacks next, so that a cut takes what matters least. */
export function renderMarkdown(report: Report, options: MarkdownOptions = {}): string {
  const { maxBytes = MAX_COMMENT_BYTES, verdict = verdictOf(report, "upgrade") } = options;
  const stacks = report.stacks.toSorted(gravestFirst);
  const targets = nameTargets(report.targets, ", ");
  const heading = `## ${ICONS[report.status]} ${report.status}: ${targets ? `upgrade to ${prose(targets)}` : "upgrade"}`;
  const plan = suggestedPlan(stacks.flatMap(({ anomalies }) => anomalies).slice(0, MAX_LISTED));
  const pieces = [
    ...paragraph([verdict.summary, verdict.next ?? ""].map(prose).join(" ").trim()),
    ...(report.error ? failurePieces(report.error) : []),
    ...overview(stacks),
    ...section("### Notices", noticePieces(report.notices)),
    ...stacks.flatMap((stack) => stackPieces(stack, report)),
    ...section("### To edit by hand", stacks.length === 0 ? list((report.rewrite?.remaining ?? []).map(siteItem)) : []),
    ...section(
      report.run || report.rewrite?.written ? "### Files changed" : "### Files to change",
      list(nameFiles(report.files).map(code)),
    ),
    ...section(
      "### To accept these changes, add to `upgrade-stack.yaml`",
      plan.length > 0 ? paragraph(codeBlock(plan.join("\n"), "yaml")) : [],
    ),
    ...section("### Edits to the source", diffPieces(report.rewrite?.diff ?? "")),
  ];
  return fitted(heading, pieces, maxBytes);
}

function fitted(heading: string, pieces: readonly Piece[], maxBytes: number): string {
  const whole = `${[heading, ...pieces].join("\n")}\n`;
  if (Buffer.byteLength(whole) <= maxBytes) return whole;
  let text = `${heading}\n`;
  let room = maxBytes - Buffer.byteLength(text + CUT_SHORT);
  for (const piece of pieces) {
    room -= Buffer.byteLength(piece) + 1;
    if (room < 0) break;
    text += `${piece}\n`;
  }
  return text + CUT_SHORT;
}

function paragraph(markdown: string): Piece[] {
  return markdown ? [`\n${markdown}`] : [];
}

function section(title: string, pieces: readonly Piece[]): Piece[] {
  const [first, ...rest] = pieces;
  return first === undefined ? [] : [`\n${title}\n${first}`, ...rest];
}

function list(items: readonly string[]): Piece[] {
  return capped(items).map((item, index) => `${index === 0 ? "\n" : ""}- ${item}`);
}

function capped(items: readonly string[]): string[] {
  const more = items.length - MAX_LISTED;
  return [...items.slice(0, MAX_LISTED), ...(more > 0 ? [`and ${more} more; \`--json\` lists all`] : [])];
}

function withSublist(item: string, children: readonly string[]): string {
  return [item, ...capped(children)].join("\n  - ");
}

function siteItem({ file, line, reason, advice }: RemainingSite): string {
  return `${code(`${file}:${line}`)}: ${prose(reason)} ${prose(advice)}`;
}

/** A block for each file, so that a cut leaves whole ones. */
function diffPieces(diff: string): Piece[] {
  return diff
    .split(/^(?=--- a\/.*\n\+\+\+ b\/)/m)
    .flatMap((file) => paragraph(file && codeBlock(file.trimEnd(), "diff")));
}

function failurePieces({ message, hint = "" }: Failure): Piece[] {
  // A hint of several lines holds commands to copy.
  const advice = hint.includes("\n") ? codeBlock(clipped(hint, MAX_MESSAGE_CHARACTERS)) : prose(hint);
  return [...paragraph(messageBlock(message)), ...paragraph(advice)];
}

function messageBlock(message: string): string {
  const shown = clipped(message, MAX_MESSAGE_CHARACTERS);
  const more = message.split("\n").length - shown.split("\n").length;
  return codeBlock(more > 0 ? `${shown}\n… and ${counted(more, "more line")}; --json has all` : shown);
}

function overview(stacks: readonly StackReport[]): Piece[] {
  if (stacks.length < 2) return [];
  const header = ["Stack", "Status", "Anomalies", "Pending changes"];
  const rows = stacks
    .slice(0, MAX_TABLE_ROWS)
    .map(({ project, name, status, anomalies, pendingChanges }) =>
      tableRow([
        code(nameStack({ project, name })),
        `${ICONS[status]} ${status}`,
        `${anomalies.length}`,
        `${pendingChanges.length}`,
      ]),
    );
  const more = stacks.length - rows.length;
  return [
    ...paragraph(`${tableRow(header)}\n${tableRow(header.map(() => "---"))}`),
    ...rows,
    ...paragraph(more > 0 ? `And ${counted(more, "more stack")}.` : ""),
  ];
}

function stackPieces(stack: StackReport, { error }: Report): Piece[] {
  const { project, name, status, reason = "" } = stack;
  return section(`### ${code(nameStack({ project, name }))}: ${status}`, [
    ...paragraph(reason === error?.message ? "" : prose(reason)),
    ...anomalyPieces(stack.anomalies),
    ...section("#### The next `up` will do this", list(stack.pendingChanges.map(pendingItem))),
    ...section("#### Allowances used", list((stack.allowances ?? []).map(allowanceItem))),
    ...section("#### Notices", noticePieces(stack.notices)),
    ...section("#### Advisories", list(stack.advisories.map(advisoryItem))),
    ...section("#### Path", list(stack.hops.map(hopItem))),
  ]);
}

function anomalyPieces(anomalies: readonly Anomaly[]): Piece[] {
  const groups = alikeAnomalies(anomalies);
  const more = groups.slice(MAX_LISTED).flat().length;
  const shown = groups.slice(0, MAX_LISTED).flatMap((group) => {
    const [{ kind, provider, hop, message, hint }] = group;
    const items = alikeResources(group).map(({ urn, names, ...change }) => {
      const label = names
        ? `${names.map(code).join(", ")} (${code(typeOf(urn))})`
        : (kind === "removed-type" ? code : resource)(urn);
      return withValues(label, change);
    });
    const [advice = "", ...more] = hint.split("\n").map(prose);
    return section(`#### Anomaly: ${kind}${hop ? ` at ${prose(`${provider} ${hop}`)}` : ""}`, [
      ...list(items),
      ...paragraph(kind === "error" || message.includes("\n") ? messageBlock(message) : prose(message)),
      ...paragraph(`**Try:** ${advice}`),
      ...list(more),
    ]);
  });
  return [...shown, ...paragraph(more > 0 ? `And ${counted(more, "more anomaly", "more anomalies")}.` : "")];
}

function resource(urn: string): string {
  const type = typeOf(urn);
  return type ? `${code(parseUrn(urn).name)} (${code(type)})` : code(urn);
}

function properties(paths: readonly string[]): string {
  return paths.length > 0 ? `: ${capped(paths.map(code)).join(", ")}` : "";
}

function withValues(item: string, { paths, values }: Pick<Change, "paths" | "values">, suffix = ""): string {
  const described = values?.map((value) => describeValue(value, { path: code, before: code, after: code }));
  return described ? withSublist(item + suffix, described) : item + properties(paths) + suffix;
}

function allowanceItem({ id, reason, changes }: UsedAllowance): string {
  const accepted = changes.map(({ kind, urn, paths }) => `${kind} ${resource(urn)}${properties(paths)}`);
  return withSublist(`${code(id)}: ${prose(reason)}`, accepted);
}

function pendingItem(change: PendingChange): string {
  const { kind, urn, because, allowance = "" } = change;
  const why = { baseline: "already there", drift: "accepted drift", allowance: `allowed by ${code(allowance)}` };
  return withValues(`${kind} ${resource(urn)}`, change, ` (${why[because]})`);
}

function noticePieces(notices: readonly Notice[]): Piece[] {
  const named = (group: Notice[]): string[] => group.flatMap(({ urn }) => (urn ? [resource(urn)] : []));
  const groups = groupBy(notices, ({ message }) => message);
  return list(groups.map((group) => withSublist(prose(group[0].message), named(group))));
}

function advisoryItem({ id, reason, source = "" }: Advisory): string {
  const link = /^https?:\/\/[\w./#?=&%~+:@-]+$/.test(source) ? `<${source}>` : prose(source);
  return `${code(id)}: ${prose(reason)} ${link}`.trimEnd();
}

function hopItem({ provider, from, version, reason, patches }: HopReport): string {
  return withSublist(
    `${code(`${provider} ${from} → ${version}`)}: ${prose(reason)}`,
    groupBy(patches, ({ id }) => id).map(
      (group) => `patch ${code(group[0].id)}, on ${counted(group.length, "resource")}: ${prose(group[0].reason)}`,
    ),
  );
}
