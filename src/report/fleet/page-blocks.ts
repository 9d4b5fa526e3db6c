import type { AnomalyEntry, OutlineBlock, OutlineItem } from "../outline/blocks.js";
import { type OutlineLine, plainText, type TextSpan } from "../outline/spans.js";
import { printable } from "../printable.js";
import { html, type Markup } from "./html.js";

/** The id of a stack's row in the page's table. */
export function anchorOf({ position }: { position: number }): string {
  return `stack-${position + 1}`;
}

export function anomalyCard({ title, body }: AnomalyEntry): Markup {
  return html`<section class="card anomaly">
<h3>${plainText(title)}</h3>
${body.map(blockMarkup)}
</section>`;
}

export function blockMarkup(block: OutlineBlock): Markup {
  switch (block.kind) {
    case "anomaly":
      return html`<p><strong>${plainText(block.title)}</strong></p>${block.body.map(blockMarkup)}`;
    case "line":
      return html`<p>${lineMarkup(block.line)}</p>`;
    case "list":
    case "bullets":
      return listMarkup(block.items);
    case "message":
      return html`<p class="lines">${block.text}</p>`;
    case "advice":
      return html`<p class="faint lines">Try: ${block.text}</p>`;
    case "diff":
      return html`<pre class="card">${block.text}</pre>`;
    case "command":
      return html`<pre class="card">${printable(block.text)}</pre>`;
  }
}

function listMarkup(items: readonly OutlineItem[]): Markup {
  return html`<ul>${items.map(itemMarkup)}</ul>`;
}

function itemMarkup({ line, details = [] }: OutlineItem): Markup {
  return html`<li class="lines">${lineMarkup(line)}${details.length > 0 && listMarkup(details)}</li>`;
}

export function lineMarkup(line: OutlineLine): Markup {
  return html`${line.map(spanMarkup)}`;
}

function spanMarkup(span: TextSpan): Markup {
  if (typeof span === "string") return html`${span}`;
  switch (span.style) {
    case "stack":
      return html`<a href="#${anchorOf(span)}">${span.text}</a>`;
    case "code":
    case "subject":
    case "hop":
    case "before":
    case "after":
      return html`<code>${printable(span.text)}</code>`;
    case "aside":
      return html`<span class="faint">${span.text}</span>`;
    case "prose":
    case "alert":
    case "source":
    case "gap":
      return html`${span.text}`;
  }
}
