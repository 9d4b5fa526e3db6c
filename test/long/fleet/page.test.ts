import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";
import { afterAll, beforeAll, expect, test } from "vitest";
import { fleetVerdict } from "../../../src/report/fleet/fleet-verdict.js";
import { renderPage } from "../../../src/report/fleet/page.js";
import { fleetReportOf, replacement, stackLine } from "../../support/fleet-facts.js";
import { folderOnPath } from "../../support/toolchain/cache.mjs";

const OFFLINE = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"];
const folder = mkdtempSync(join(tmpdir(), "fleet-page-"));
let browser;

beforeAll(async () => {
  const bin = folderOnPath("chromium");
  if (!bin) throw new Error("`chromium` must be on PATH.");
  browser = await chromium.launch({ executablePath: join(bin, "chromium"), args: OFFLINE, timeout: 0 });
});

afterAll(async () => {
  await browser?.close();
  rmSync(folder, { recursive: true });
});

/** Without the page's own policy, so that only its escaping is on trial. */
async function open(report) {
  const file = join(folder, "report.html");
  writeFileSync(file, renderPage(report, fleetVerdict(report)));
  const page = await browser.newPage({ bypassCSP: true, offline: true, viewport: { width: 1200, height: 900 } });
  const requests: string[] = [];
  page.setDefaultTimeout(0);
  page.on("request", (request) => requests.push(request.url()));
  await page.goto(pathToFileURL(file).href);
  return { page, requests };
}

test("the page shows waves and versions, groups anomalies and filters by status", async () => {
  const hops = [{ provider: "acme", from: "1.0.0", version: "2.0.0", reason: "The target.", patches: [] }];
  const projects = ["network", "data", "web", "tools"];
  const { page, requests } = await open(
    fleetReportOf([
      ...projects.map((project) => stackLine(`${project}/dev`, "canary", "upgraded", { hops })),
      stackLine("network/staging", "staging", "upgraded", { hops }),
      stackLine("data/staging", "staging", "blocked", { hops, anomalies: [replacement("staging")] }),
      stackLine("tools/staging", "staging", "blocked", { hops, anomalies: [replacement("staging", "cache")] }),
      stackLine("web/staging", "staging", "skipped", { reason: "Its stack references are held back by data/staging." }),
      stackLine("network/prod", "live", "awaiting-approval", { reason: "The wave live needs an approval." }),
    ]),
  );
  const shown = () => page.locator("tbody tr:visible td:first-child").allTextContents();
  const screenshot = await page.screenshot({ fullPage: true, path: process.env.FLEET_SCREENSHOT });

  expect(screenshot.length).toBeGreaterThan(20_000);
  expect(await page.locator(".wave h3").allTextContents()).toEqual(["canary", "staging", "live"]);
  expect(await page.locator(".wave").first().textContent()).toContain("acme 1.0.0 → 2.0.0 (4 stacks)");
  expect(await page.locator(".anomaly").allTextContents()).toEqual([
    expect.stringContaining("2 stacks: data/staging, tools/staging"),
  ]);
  await page.getByLabel("blocked (2)").check();
  expect(await shown()).toEqual(["data/staging", "tools/staging"]);
  await page.getByLabel("all (9)").check();
  expect(await shown()).toHaveLength(9);
  expect(requests).toHaveLength(1);
});

test("names and messages that look like markup stay text", async () => {
  const name = `"'></title></style><img src=x data-injected><script>document.title = "ran"</script>&amp;`;
  const notices = [{ kind: "project", message: name }];
  const stack = stackLine("a/b", name, "blocked", {
    ...{ project: name, name, folder: name, reason: name, notices, run: { id: name }, versions: { [name]: [name] } },
    anomalies: [{ ...replacement("dev", name), paths: [name], message: name, hint: name }],
    advisories: [{ id: name, reason: name }],
  });
  const { page, requests } = await open(
    fleetReportOf([stack], {
      fleet: { name, rollout: name, waves: [name] },
      targets: [{ provider: name, to: name }],
      error: { code: "system", message: name, hint: name },
      notices,
    }),
  );

  expect(await page.locator("img, script, [data-injected]").count()).toBe(0);
  expect(await page.title()).toBe(`${name}: ${name} ${name}`);
  expect(await page.locator("td").first().textContent()).toBe(`${name}/${name}`);
  expect(await page.locator(".tiles a").getAttribute("title")).toBe(`${name}/${name}: blocked`);
  expect(requests).toHaveLength(1);
});
