import type { Failure } from "../../core/errors.js";
import type { Report, Status } from "../../core/report.js";
import type { FleetReport } from "../../fleet/execution/fleet-report.js";
import type { OutlineSection } from "../outline/blocks.js";
import { PAGE_FORM } from "../outline/forms.js";
import { outlineOf } from "../outline/outline.js";
import type { StackOutline } from "../outline/stack-outline.js";
import { countByStatus, type WaveOutline, wavesOf } from "../outline/tallies.js";
import type { ReportVerdict } from "../verdict.js";
import { html, type Markup, STYLE } from "./html.js";
import { anchorOf, anomalyCard, blockMarkup, lineMarkup } from "./page-blocks.js";

/** Prints a fleet's pass, or one project's upgrade, as one HTML page that loads nothing and runs no script. */
export function renderPage(report: Report & Pick<FleetReport, "fleet">, { summary, next }: ReportVerdict): string {
  const { status, targets, failure, beforeStacks, stacks, afterStacks } = outlineOf(report, PAGE_FORM);
  const { fleet } = report;
  const name = fleet?.name ?? report.stacks[0]?.project ?? "upgrade-stack";
  const title = targets ? `${name}: ${targets}` : name;
  const waves = fleet ? wavesOf(stacks) : [];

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
${failure && failureCard(failure)}
</header>
${waves.length > 0 && html`<h2>Waves</h2><div class="cards">${waves.map(waveCard)}</div>`}
${beforeStacks.map(pageSection)}
${stacks.length > 0 && stackTable(stacks, waves.length > 0)}
${afterStacks.map(pageSection)}
</html>
`.source;
}

function badge(status: Status): Markup {
  return html`<span class="badge ${status}">${status}</span>`;
}

function failureCard({ message, hint }: Failure): Markup {
  return html`<p class="card anomaly lines">${message}\n${hint}</p>`;
}

function pageSection({ title, blocks }: OutlineSection): Markup {
  const body = blocks.map((block) => (block.kind === "anomaly" ? anomalyCard(block) : blockMarkup(block)));
  return html`<h2>${lineMarkup(title)}</h2>${body}\n`;
}

function waveCard({ name, stacks, statuses, bumps }: WaveOutline): Markup {
  return html`<section class="card wave">
<h3>${name}</h3>
<div class="tiles">${stacks.map(stackTile)}</div>
<p>${statuses}</p>
${bumps.map((bump) => html`<p class="faint">${bump}</p>`)}
</section>`;
}

function stackTile(stack: StackOutline): Markup {
  const title = `${stack.name}: ${stack.status}`;
  return html`<a class="${stack.status}" href="#${anchorOf(stack)}" title="${title}" aria-label="${title}"></a>`;
}

function stackTable(stacks: readonly StackOutline[], hasWaves: boolean): Markup {
  const filters = countByStatus(stacks).map(
    ({ status, count }) =>
      html`<label><input type="radio" name="show" id="show-${status}"> ${status} (${count})</label>`,
  );
  return html`<h2>Stacks</h2>
<fieldset aria-label="Filter by status">
<label><input type="radio" name="show" checked> all (${stacks.length})</label>${filters}
</fieldset>
<table>
<thead><tr><th>Stack</th>${hasWaves && html`<th>Wave</th>`}<th>Version</th><th>Status</th><th>Details</th></tr></thead>
<tbody>${stacks.map((stack) => stackRow(stack, hasWaves))}</tbody>
</table>`;
}

function stackRow(stack: StackOutline, hasWaves: boolean): Markup {
  return html`<tr class="${stack.status}" id="${anchorOf(stack)}">
<td title="${stack.folder}">${stack.name}</td>
${hasWaves && html`<td>${stack.wave}</td>`}
<td>${stack.bumps.map((bump) => html`<p>${bump}</p>`)}</td>
<td>${badge(stack.status)}</td>
<td>${stack.reason.map(blockMarkup)}${stack.sections.length > 0 && foldedSections(stack)}</td>
</tr>`;
}

function foldedSections({ contents, sections }: StackOutline): Markup {
  const body = sections.map(({ title, blocks }) => html`<h4>${lineMarkup(title)}</h4>${blocks.map(blockMarkup)}`);
  return html`<details><summary>${contents}</summary>${body}</details>`;
}
