import { expect, test } from "vitest";
import { type Anomaly, reportOf, stackReport } from "../../src/core/report.js";
import { MAX_COMMENT_BYTES, renderMarkdown } from "../../src/report/markdown.js";
import { code, codeBlock, prose, tableRow } from "../../src/report/markdown-text.js";

const targets = [{ provider: "acme", to: "2.0.0" }];
const urnOf = (name: string) => `urn:pulumi:dev::web::acme:index:Widget::${name}`;
const replaced = (name: string, more: Partial<Anomaly> = {}): Anomaly => ({
  kind: "replace",
  urn: urnOf(name),
  paths: ["size"],
  provider: "acme",
  hop: "2.0.0",
  message: "It would be replaced.",
  hint: "Add a patch.",
  ...more,
});

test("the verdict comes first, then what blocks, then the path", () => {
  const patches = [{ id: "one-port", urn: urnOf("db"), reason: "One port now.", edits: [] }];
  const hops = [{ provider: "acme", from: "1.0.0", version: "2.0.0", reason: "The target.", patches }];
  const stack = stackReport("web", "dev", "blocked", { hops, anomalies: [replaced("db")] });

  expect(renderMarkdown(reportOf([stack], { targets })).split("\n\n")).toEqual([
    "## ⛔ blocked: upgrade to acme 2.0.0",
    expect.stringMatching(/^1 anomaly\. Nothing was written\./),
    "### `web/dev`: blocked",
    "#### Anomaly: replace at acme 2.0.0",
    "- `db` (`acme:index:Widget`): `size`",
    "It would be replaced.",
    "**Try:** Add a patch.",
    "#### Path",
    "- `acme 1.0.0 → 2.0.0`: The target.\n  - patch `one-port`, on 1 resource: One port now.\n",
  ]);
});

test("several stacks get a table, the gravest first, under the caller's verdict", () => {
  const stacks = [
    stackReport("a", "dev", "rehearsed"),
    stackReport("b", "dev", "blocked", { anomalies: [replaced("x")] }),
  ];

  const markdown = renderMarkdown(reportOf(stacks), { verdict: { summary: "1 of 2 is blocked." } });

  expect(markdown.split("\n").slice(2, 8)).toEqual([
    "1 of 2 is blocked.",
    "",
    "| Stack | Status | Anomalies | Pending changes |",
    "| --- | --- | --- | --- |",
    "| `b/dev` | ⛔ blocked | 1 | 0 |",
    "| `a/dev` | ✅ rehearsed | 0 | 0 |",
  ]);
});

test("a failure shows its message as it is, and its hint", () => {
  const error = { code: "locked" as const, message: "locked by\n```\n# me", hint: "Run `pulumi cancel`." };

  expect(renderMarkdown(reportOf([], { error }))).toContain(
    "````text\nlocked by\n```\n# me\n````\n\nRun `pulumi cancel`.",
  );
});

test.each([MAX_COMMENT_BYTES, 5000, 400])("a report too large for %i bytes is cut between blocks", (maxBytes) => {
  const anomalies = Array.from({ length: 300 }, (_, n) =>
    replaced(`r${n}`, { kind: "error", message: `${n}${"é".repeat(900)}` }),
  );
  const stacks = [stackReport("web", "ok", "rehearsed"), stackReport("web", "dev", "blocked", { anomalies })];

  const markdown = renderMarkdown(reportOf(stacks, { targets }), { maxBytes });

  expect(Buffer.byteLength(markdown)).toBeLessThanOrEqual(maxBytes);
  expect(markdown).toMatch(/^## ⛔ blocked.*\n\n300 anomalies\./);
  expect(markdown).toMatch(/\n\n_This report is cut short.*\n$/);
  expect((markdown.match(/^```/gm) ?? []).length % 2).toBe(0);
});

test("a long list is counted, so that the next stack is still shown", () => {
  const anomalies = Array.from({ length: 5000 }, (_, n) => ({ ...replaced(`r${n}`), paths: [`p${n}`] }));
  const stacks = ["dev", "prod"].map((name) => stackReport("web", name, "blocked", { anomalies }));

  const markdown = renderMarkdown(reportOf(stacks));

  expect(markdown.match(/^- and 4950 more/gm)).toHaveLength(2);
  expect(markdown).not.toContain("cut short");
});

test.each([
  ["<b>*a*</b>", "`<b>*a*</b>`"],
  ["a`b``c", "```a`b``c```"],
  ["`a", "`` `a ``"],
  ["a\n# b\u001b[31m", "`a\\u000a# b\\u001b[31m`"],
])("the name %j stays one code span", (name, expected) => {
  expect(code(name)).toBe(expected);
});

test.each([
  ["<img src=x> [a](b) *c* _d_ &lt; ~e~ $f$", "\\<img src=x\\> \\[a\\](b) \\*c\\* \\_d\\_ \\&lt; \\~e\\~ \\$f\\$"],
  [
    "ask @pulumi/gcp about #12 at https://example.com/a_b",
    "ask `@pulumi/gcp` about `#12` at `https://example.com/a_b`",
  ],
  ["a gcp:cloud:Thing", "a `gcp:cloud:Thing`"],
  ["Run `pulumi up`, not `this", "Run `pulumi up`, not \\`this"],
  ["`a``<b>`", "\\`a\\`\\`\\<b\\>\\`"],
  ["    - one\n# two", "\\- one \\# two"],
  ["1. one", "1\\. one"],
])("the message %j stays text", (message, expected) => {
  expect(prose(message)).toBe(expected);
});

test("a bar does not end a cell, nor a fence a block", () => {
  expect(tableRow([code("a|b"), "c"])).toBe("| `a\\|b` | c |");
  expect(codeBlock("````")).toBe("`````text\n````\n`````");
});

test("the same change on many resources of a type is one entry", () => {
  const anomalies = Array.from({ length: 40 }, (_, n) => replaced(`r${n}`));
  const markdown = renderMarkdown(reportOf([stackReport("web", "dev", "blocked", { anomalies })]));
  expect(markdown.match(/^- .*/gm)).toEqual([expect.stringMatching(/^- `r0`, .*`… and 35 more resources` \(/)]);
});
