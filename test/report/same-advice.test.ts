import picocolors from "picocolors";
import { afterEach, describe, expect, test, vi } from "vitest";
import { Terminal } from "../../src/cli/terminal.js";
import { reportOf, stackReport } from "../../src/core/report.js";
import { renderFleetReport } from "../../src/report/fleet/fleet-terminal.js";
import { fleetVerdict } from "../../src/report/fleet/fleet-verdict.js";
import { renderPage } from "../../src/report/fleet/page.js";
import { renderMarkdown } from "../../src/report/markdown.js";
import { toJson } from "../../src/report/printable.js";
import { renderFailure, renderReport } from "../../src/report/terminal-report.js";
import { verdictOf } from "../../src/report/verdict.js";
import { fleetReportOf, stackLine } from "../support/fleet-facts.js";

const PLAIN = picocolors.createColors(false);

function needsReplicas(stack: string, name: string, replicas: number) {
  const urn = `urn:pulumi:${stack}::shop::acme:index:Widget::${name}`;
  return {
    kind: "update",
    urn,
    paths: ["replicas"],
    values: [{ path: "replicas", before: replicas, after: 1 }],
    provider: "acme",
    hop: "2.0.0",
    message: "The next `up` would update this resource.",
    hint: `Write \`replicas: ${replicas}\`.\nOr accept it for ${name}.`,
    allowance: { at: "2.0.0", urn, operation: "update", paths: ["replicas"] },
  };
}

const notice = (message: string) => ({ kind: "project", message });
const advisory = (reason: string) => ({ id: "note", provider: "acme", reason, source: "https://example.com/guide" });
const site = { file: "index.ts", line: 9, reason: "Argo is gone.", advice: "Use ArgoTiers." };

const dev = {
  anomalies: [needsReplicas("dev", "web", 3), needsReplicas("dev", "worker", 7)],
  notices: [notice(`The program fails: ${"x".repeat(2000)}\nRevert the edits.`)],
  advisories: [advisory("Read the guide.")],
};
// More hints and notices than any form lists resources.
const prod = {
  anomalies: Array.from({ length: 60 }, (_, n) => needsReplicas("prod", `job${n}`, 100 + n)),
  notices: Array.from({ length: 60 }, (_, n) => notice(`Check queue ${n}.`)),
  advisories: [advisory("Ask the platform team.")],
};
const aboutProject = {
  targets: [{ provider: "acme", to: "2.0.0" }],
  notices: [notice("Upgrade staging too.")],
  rewrite: { diff: "", remaining: [site] },
  error: { code: "locked", message: "It is locked.", hint: "Run `pulumi cancel`." },
};

const ADVICE = [
  ...[...dev.anomalies, ...prod.anomalies].flatMap(({ hint }) => hint.split("\n")),
  ...prod.notices.map(({ message }) => message),
  "Revert the edits.",
  "Upgrade staging too.",
  "Read the guide.",
  "Ask the platform team.",
  "https://example.com/guide",
  site.reason,
  site.advice,
  aboutProject.error.hint,
];

const project = reportOf(
  [stackReport("shop", "dev", "blocked", dev), stackReport("shop", "prod", "blocked", prod)],
  aboutProject,
);
const unblocking = { unblocks: true, command: "upgrade-stack fleet upgrade --for shop/prod --allow REASON" };
const fleet = fleetReportOf(
  [stackLine("shop/dev", "canary", "blocked", dev), stackLine("shop/prod", "live", "blocked", { ...prod, unblocking })],
  aboutProject,
);

const textOfPage = (page: string) =>
  page.replace(/<[^>]*>/g, "").replace(/&#(\d+);/g, (_, code) => String.fromCharCode(Number(code)));

describe.each([
  ["one project", project, verdictOf(project, "upgrade"), renderReport(project, "upgrade", PLAIN)],
  ["a fleet", fleet, fleetVerdict(fleet), renderFleetReport(fleet, PLAIN)],
])("the report of %s", (_, report, verdict, terminalLines) => {
  const forPeople = {
    terminal: [...renderFailure(report.error, PLAIN), ...terminalLines].join("\n"),
    Markdown: renderMarkdown(report, { verdict }),
    HTML: textOfPage(renderPage(report, verdict)),
  };

  test.each(Object.entries({ ...forPeople, JSON: toJson(report) }))("has all of the advice as %s", (_, text) => {
    expect(ADVICE.filter((advice) => !text.includes(advice))).toEqual([]);
  });

  test.each(Object.entries(forPeople))("gives each resource its own hint as %s", (_, text) => {
    expect(text.replaceAll("`", "")).toMatch(
      /web \(.*?replicas: 3 → 1.*?Write replicas: 3\..*?worker \(.*?replicas: 7 → 1.*?Write replicas: 7\./s,
    );
  });

  test.each(Object.entries(forPeople))("has the verdict, the site's place and a fleet's commands as %s", (_, text) => {
    const commands = report.stacks.flatMap((stack) => stack.unblocking?.command ?? []);
    for (const part of [verdict.summary, "index.ts:9", ...commands]) expect(text).toContain(part);
  });
});

test("a site that an upgrade reports as an anomaly is shown once", () => {
  const anomalies = [{ kind: "source-edit", paths: [], message: "index.ts:9: Argo is gone.", hint: site.advice }];
  const report = reportOf([stackReport("shop", "dev", "blocked", { anomalies })], { rewrite: aboutProject.rewrite });

  for (const text of [renderReport(report, "upgrade", PLAIN).join("\n"), renderMarkdown(report)]) {
    expect(text.split(site.advice)).toHaveLength(2);
  }
});

describe("where the terminal prints less than the whole report", () => {
  const { isTTY } = process.stdout;
  afterEach(() => {
    process.stdout.isTTY = isTTY;
    vi.restoreAllMocks();
  });

  function printed(report, proposal?) {
    const output = { stdout: "", stderr: "" };
    for (const name of ["stdout", "stderr"]) {
      vi.spyOn(process[name], "write").mockImplementation((text) => {
        output[name] += text;
        return true;
      });
    }
    new Terminal({ color: "never" }).report(report, "upgrade", proposal);
    return output;
  }

  test("an early failure keeps its notices", () => {
    const { error, notices } = aboutProject;

    expect(printed(reportOf([], { error, notices }))).toEqual({
      stdout: "",
      stderr: expect.stringMatching(/^error: It is locked.*pulumi cancel.*Upgrade staging too\./s),
    });
  });

  test("the notices that come after an approval are added to it", () => {
    process.stdout.isTTY = true;
    const rehearsal = reportOf([stackReport("shop", "dev", "rehearsed")], { notices: [notice("Seen.")] });
    const upgraded = reportOf([stackReport("shop", "dev", "upgraded")], { notices: ["Seen.", "New."].map(notice) });

    expect(printed(upgraded, rehearsal).stdout).toMatch(/^- New\.\nupgraded: /);
  });
});

describe("a change and what follows from it", () => {
  const cause = needsReplicas("dev", "web", 3);
  const follower = { ...needsReplicas("dev", "worker", 7), message: "It only follows.", follows: cause.urn };
  const findings = { anomalies: [follower, cause] };
  const ofProject = reportOf([stackReport("shop", "dev", "blocked", findings)]);
  const ofFleet = fleetReportOf([stackLine("shop/dev", "canary", "blocked", findings)]);

  test.each([
    ["a terminal", renderReport(ofProject, "upgrade", PLAIN).join("\n")],
    ["a fleet's terminal", renderFleetReport(ofFleet, PLAIN).join("\n")],
    ["Markdown", renderMarkdown(ofProject)],
    ["HTML", textOfPage(renderPage(ofFleet, fleetVerdict(ofFleet)))],
  ])("are one entry, with the advice of both, in %s", (_, text) => {
    expect(text).toMatch(/accept it for web.*These come with it:.*worker.*accept it for worker/s);
    expect(text).not.toContain(follower.message);
  });
});
