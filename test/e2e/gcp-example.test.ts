import { afterAll, beforeAll, beforeEach, expect, test } from "vitest";
import { deployGcpExample, EXAMPLE } from "../support/gcp-example.mjs";
import { emptySandbox, providerVersions, resourceNamed } from "../support/sandbox.mjs";

// The real SDK is slow to install, so the tests share a project. Each leaves it fit for the next.
let box;
let project;
let deployed;
let close;

beforeAll(async () => {
  box = await emptySandbox({ realRegistry: true, cleanup: (closer) => (close = closer) });
  project = await deployGcpExample(box);
  deployed = await project.rawState();
});
beforeEach(() => box.clearCalls());
afterAll(() => close?.());

async function upgrade(...words) {
  const { code, json, stdout, stderr } = await project.cli(...words, "--json");
  expect(code, stdout + stderr).toBe(0);
  return json;
}

const versionsOf = ({ stacks }) => stacks[0].hops.map(({ version }) => version);
const manifests = () => ["package.json", "package-lock.json"].map((name) => project.read(`${EXAMPLE}/${name}`));

test("a dry run leaves backend and project byte for byte unchanged", async () => {
  const before = project.digest();

  const report = await upgrade("--provider", "gcp", "--to", "8.3.1", "--dry-run");

  expect(report.status).toBe("rehearsed");
  expect(versionsOf(report)).toEqual(["7.0.0", "8.3.1"]);
  expect(project.digest()).toEqual(before);
  expect(box.writes()).toEqual([]);
});

test("the example is upgraded through 7.0.0, and is then up to date", async () => {
  const report = await upgrade("--provider", "gcp", "--to", "8.3.1", "--yes");

  expect(report).toMatchObject({
    formatVersion: 1,
    status: "upgraded",
    targets: [{ provider: "gcp", to: "8.3.1" }],
    stacks: [{ project: "gcp-example", name: "dev", status: "upgraded", anomalies: [], pendingChanges: [] }],
  });
  const { hops } = report.stacks[0];
  expect(hops).toMatchObject([
    { provider: "gcp", from: "6.67.1", version: "7.0.0" },
    { provider: "gcp", from: "7.0.0", version: "8.3.1" },
  ]);
  expect(new Set(hops[0].patches.map(({ urn }) => urn.split("::").pop()))).toEqual(new Set(["web", "worker"]));

  const state = await project.state();
  const secretLabels = { plaintext: '{"team":"web"}' };
  expect(providerVersions(state, "gcp")).toEqual(["8.3.1"]);
  expect(resourceNamed(state, "web").outputs.serviceDirectoryRegistrations ?? null).toBeNull();
  expect(resourceNamed(state, "worker").outputs).toMatchObject({
    pulumiLabels: secretLabels,
    effectiveLabels: secretLabels,
  });

  const [manifest, lockfile] = manifests().map((text) => JSON.parse(text));
  expect(manifest.dependencies["@pulumi/gcp"]).toBe("^8.3.1");
  expect(lockfile.packages["node_modules/@pulumi/gcp"].version).toBe("8.3.1");
  expect(project.installedVersion("@pulumi/gcp", EXAMPLE)).toBe("8.3.1");

  const readByTheStop = box.calls({ version: "7.0.0", method: "Read" }).map(({ name }) => name);
  expect(new Set(readByTheStop)).toEqual(new Set(["web", "worker"]));
  expect(box.writes()).toEqual([]);
  await project.pulumi("preview", "--expect-no-changes");

  expect((await upgrade("--provider", "gcp", "--to", "8.3.1", "--yes")).status).toBe("up-to-date");
});

test("after a plain bump has broken the preview, it upgrades to the installed version", async () => {
  await project.importState(deployed);
  await project.run("npm", "install", "@pulumi/gcp@8.3.1", { cwd: EXAMPLE });
  await expect(project.pulumi("preview")).rejects.toThrow("missing expected {");
  const bumped = manifests();

  const report = await upgrade("--provider", "gcp", "--yes");

  expect(report.status).toBe("upgraded");
  expect(versionsOf(report)).toEqual(["7.0.0", "8.3.1"]);
  expect(providerVersions(await project.state(), "gcp")).toEqual(["8.3.1"]);
  expect(manifests()).toEqual(bumped);
  expect(box.writes()).toEqual([]);

  const { json } = await project.cli("rollback", "--yes", "--json");

  expect(json.notices).toMatchObject([{ message: expect.stringMatching(/still on gcp 8\.3\.1.*back on 6\.67\.1/) }]);
  expect(manifests()).toEqual(bumped);
});
