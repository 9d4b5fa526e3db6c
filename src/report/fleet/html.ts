import { STATUSES } from "../../core/report.js";
import { printableLines } from "../printable.js";

/** Markup that `html` has made. Anything else that goes into a page is text. */
export class Markup {
  constructor(readonly source: string) {}
}

/** `false` and `undefined` print nothing, so that a template can hold `condition && markup`. */
type TemplateValue = Markup | string | number | false | undefined | readonly TemplateValue[];

/** A template in which every value is escaped, unless it is markup itself. */
export function html(strings: TemplateStringsArray, ...values: TemplateValue[]): Markup {
  const parts = strings.map((text, index) => text + sourceOf(values[index]));
  return new Markup(parts.join(""));
}

function sourceOf(value: TemplateValue): string {
  if (value === undefined || value === false) return "";
  if (value instanceof Markup) return value.source;
  if (typeof value === "object") return value.map(sourceOf).join("");
  const text = printableLines(String(value)).join("\n");
  return text.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** The filter by status is plain CSS, so the page can forbid scripts altogether. */
const FILTERS = STATUSES.map(
  (status) => `body:has(#show-${status}:checked) tbody tr:not(.${status}) { display: none; }`,
);

export const STYLE = new Markup(`
:root { color-scheme: light dark; --page: #f6f7f9; --card: #fff; --ink: #1b2330; --faint: #5b6675; --line: #dde1e7;
  --good: #17753a; --bad: #c0262d; --wait: #8a5a00; }
@media (prefers-color-scheme: dark) {
  :root { --page: #11151b; --card: #1a2029; --ink: #e6eaf0; --faint: #9aa5b4; --line: #323b48;
    --good: #56c97c; --bad: #ff7d82; --wait: #e5b042; }
}
* { box-sizing: border-box; }
body { margin: 0 auto; max-width: 72rem; padding: 2rem 1.25rem; background: var(--page); color: var(--ink);
  font: 15px/1.5 system-ui, sans-serif; overflow-wrap: anywhere; }
h1 { margin: 0; font-size: 1.6rem; }
h2 { margin: 2rem 0 .6rem; font-size: 1.1rem; }
h3 { margin: 0 0 .3rem; font-size: 1rem; }
h4 { margin: .6rem 0 .2rem; font-size: .9rem; color: var(--faint); }
code, pre { font-size: .85rem; }
pre { overflow-x: auto; }
p, ul { margin: .3rem 0; }
ul { padding-left: 1.1rem; }
a { color: inherit; }
.faint, th, summary { color: var(--faint); }
.lines { white-space: pre-wrap; }
.upgraded, .rehearsed, .up-to-date { --tone: var(--good); }
.rollback-failed, .failed, .blocked, .rolled-back { --tone: var(--bad); }
.inconclusive, .awaiting-approval, .proposed { --tone: var(--wait); }
.skipped { --tone: var(--faint); }
.badge { padding: .1rem .6rem; border: 1px solid; border-radius: 1rem; color: var(--tone); font-size: .85rem;
  font-weight: 600; white-space: nowrap; vertical-align: middle; }
.cards { display: grid; grid-template-columns: repeat(auto-fit, minmax(15rem, 1fr)); gap: .75rem; }
.card, table { background: var(--card); border: 1px solid var(--line); border-radius: .5rem; }
.card { padding: .8rem 1rem; }
.anomaly { margin-bottom: .75rem; border-left: 4px solid var(--bad); }
.tiles { display: flex; flex-wrap: wrap; gap: 3px; margin: .5rem 0; }
.tiles a { width: 1.2rem; height: 1.2rem; border-radius: 3px; background: var(--tone); }
.tiles a.skipped { background: none; border: 2px dashed var(--tone); }
fieldset { display: flex; flex-wrap: wrap; gap: .3rem 1rem; margin: 0 0 .6rem; padding: 0; border: 0; }
label, summary { cursor: pointer; }
table { width: 100%; border-spacing: 0; }
th, td { padding: .45rem .8rem; text-align: left; vertical-align: top; }
td { min-width: 8rem; border-top: 1px solid var(--line); }
td:last-child { width: 42%; }
td p { margin: 0; }
tr:target { outline: 2px solid var(--tone); }
${FILTERS.join("\n")}
`);
