import { type Group, groupBy } from "../../core/collections.js";
import { type Anomaly, nameFiles, nameStack, nameTargets, type Report, type Status } from "../../core/report.js";
import { counted } from "../../core/text.js";
import type { FleetReport, FleetStackReport } from "../../fleet/execution/fleet-report.js";
import { describeValue } from "../anomaly-text.js";
import { resourceLabel } from "../printable.js";
import { verdictOf } from "../verdict.js";
import { html, type Markup, STYLE } from "./html.js";
import { type AnomalyGroup, bumpsOf, countsOf, fleetVerdict, groupAnomalies, titleOf, valuesOf } from "./summary.js";

type Anchors = ReadonlyMap<FleetStackReport, string>;

/** The page of a fleet's pass, or of one project's upgrade, which is shown as a fleet with no waves. */
export function renderPage(report: Report | FleetReport, verdict?: { summary: string; next?: string }): string {
  const stacks = report.stacks.map((stack): FleetStackReport => {
    const versions = Object.fromEntries(stack.hops.toReversed().map(({ provider, from }) => [provider, [from]]));
    return { id: stack.name, folder: "", versions, run: report.run, ...stack };
  });
  return renderFleetPage({ ...report, stacks }, verdict ?? verdictOf(report, "upgrade"));
}

/** One page that needs nothing else: it loads nothing and runs nothing. */
export function renderFleetPage(report: FleetReport, { summary, next } = fleetVerdict(report)): string {
  const { fleet, status, stacks, error, notices } = report;
  const anchors = new Map(stacks.map((stack, index) => [stack, `stack-${index + 1}`]));
  const targets = nameTargets(report.targets, ", ");
  const title = `${fleet?.name ?? stacks[0]?.project ?? "upgrade-stack"}${targets ? `: ${targets}` : ""}`;
  const files = fleet ? [] : nameFiles(report.files).map((path) => html`<p>${path}</p>`);
  const cards = groupBy(fleet ? stacks : [], ({ wave = "" }) => wave).map((wave) => waveCard(wave, report, anchors));

  return html`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title}</title>
<style>${STYLE}</style>
<header>
<h1>${title} ${badge(status)}</h1>
<p>${summary} ${next}</p>
${fleet?.rollout && html`<p class="faint">Rollout ${fleet.rollout}</p>`}
${error && html`<p class="card anomaly said">${error.message}\n${error.hint}</p>`}
</header>
${cards.length > 0 && html`<h2>Waves</h2><div class="cards">${cards}</div>`}
${section(
  "Anomalies",
  groupAnomalies(report).map((group) => anomalyCard(group, anchors)),
)}
${stacks.length > 0 && stackTable(stacks, report, anchors)}
${section("Files", files)}
${section("Edits to the source", report.rewrite?.diff ? [html`<pre class="card">${report.rewrite.diff}</pre>`] : [])}
${section(
  "Notices",
  notices.map(({ message }) => html`<p class="said">${message}</p>`),
)}
</html>
`.source;
}

function section(title: string, parts: readonly Markup[]): Markup | false {
  return parts.length > 0 && html`<h2>${title}</h2>${parts}`;
}

function badge(status: Status): Markup {
  return html`<span class="badge ${status}">${status}</span>`;
}

function waveCard(stacks: Group<FleetStackReport>, report: FleetReport, anchors: Anchors): Markup {
  const tiles = stacks.map((stack) => {
    const title = `${nameStack(stack)}: ${stack.status}`;
    return html`<a class="${stack.status}" href="#${anchors.get(stack)}" title="${title}" aria-label="${title}"></a>`;
  });
  const counts = countsOf(stacks).map(({ status, count }) => `${count} ${status}`);
  const versions = groupBy(
    stacks.flatMap((stack) => bumpsOf(stack, report)),
    String,
  );
  return html`<section class="card wave">
<h3>${stacks[0].wave ?? "In no wave"}</h3>
<div class="tiles">${tiles}</div>
<p>${counts.join(", ")}</p>
${versions.map((same) => html`<p class="faint">${same[0]} (${counted(same.length, "stack")})</p>`)}
</section>`;
}

function anomalyCard(group: AnomalyGroup, anchors: Anchors): Markup {
  const { anomaly, stacks } = group;
  const links = stacks.map(
    (stack, index) => html`${index > 0 && ", "}<a href="#${anchors.get(stack)}">${nameStack(stack)}</a>`,
  );
  return html`<section class="card anomaly">
<h3>${titleOf(group)}</h3>
${valuesOf(group).map((line) => html`<p class="said">${line}</p>`)}
<p class="said">${anomaly.message}</p>
<p>${counted(stacks.length, "stack")}: ${links}</p>
<p class="faint said">Try: ${anomaly.hint}</p>
</section>`;
}

function stackTable(stacks: readonly FleetStackReport[], report: FleetReport, anchors: Anchors): Markup {
  const filters = countsOf(stacks).map(
    ({ status, count }) =>
      html`<label><input type="radio" name="show" id="show-${status}"> ${status} (${count})</label>`,
  );
  const rows = stacks.map(
    (stack) => html`<tr class="${stack.status}" id="${anchors.get(stack)}">
<td title="${stack.folder}">${nameStack(stack)}</td>
${report.fleet && html`<td>${stack.wave}</td>`}
<td>${bumpsOf(stack, report).map((bump) => html`<p>${bump}</p>`)}</td>
<td>${badge(stack.status)}</td>
<td>${stack.reason && html`<p class="said">${stack.reason}</p>`}${details(stack)}</td>
</tr>`,
  );
  return html`<h2>Stacks</h2>
<fieldset aria-label="Filter by status">
<label><input type="radio" name="show" checked> all (${stacks.length})</label>${filters}
</fieldset>
<table>
<thead><tr><th>Stack</th>${report.fleet && html`<th>Wave</th>`}<th>Version</th><th>Status</th><th>Details</th></tr></thead>
<tbody>${rows}</tbody>
</table>`;
}

function details(stack: FleetStackReport): Markup | false {
  const { hops, anomalies, pendingChanges, allowances = [], advisories, notices, run } = stack;
  const change = ({ kind, urn, paths, values }: Pick<Anomaly, "kind" | "urn" | "paths" | "values">): string =>
    `${kind} ${resourceLabel(urn ?? "")} ${(values?.map((value) => describeValue(value)) ?? paths).join(", ")}`;
  const lines = [
    ...anomalies.map(change),
    ...hops.map(({ provider, from, version, patches }) => {
      const patched = patches.length > 0 ? `, patched by ${[...new Set(patches.map(({ id }) => id))].join(", ")}` : "";
      return `${provider} ${from} → ${version}${patched}`;
    }),
    ...pendingChanges.map((pending) => `Pending: ${change(pending)}`),
    ...allowances.map(({ id, reason }) => `Allowed by ${id}: ${reason}`),
    ...advisories.map(({ id, reason }) => `${id}: ${reason}`),
    ...notices.map(({ message }) => message),
    ...(run ? [`Run ${run.id}`] : []),
  ];
  const counts = [
    anomalies.length > 0 && counted(anomalies.length, "anomaly", "anomalies"),
    counted(hops.length, "hop"),
    pendingChanges.length > 0 && counted(pendingChanges.length, "pending change"),
    notices.length > 0 && counted(notices.length, "notice"),
  ];
  const items = lines.map((line) => html`<li class="said">${line}</li>`);
  return (
    lines.length > 0 &&
    html`<details><summary>${counts.filter(Boolean).join(", ")}</summary><ul>${items}</ul></details>`
  );
}
