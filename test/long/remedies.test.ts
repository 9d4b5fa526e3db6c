// The test of a piece of advice is to follow it and see the anomaly go.
import { expect, test } from "vitest";
import { builtCli } from "../support/environment.mjs";
import { brief, hopsOf, ONE_HOP, schemaOf, TO_2 } from "../support/reports.mjs";
import { providerVersions, resourceNamed, sandbox, WIDGET } from "../support/sandbox.mjs";

const [string, number] = [{ type: "string" }, { type: "number" }];

/** Runs a command at a terminal, and answers one question. */
const SAY_YES = `
import os, pty, sys
def read(terminal):
    shown = os.read(terminal, 65536)
    if sys.argv[1].encode() in shown: os.write(terminal, b"y\\n")
    return shown
sys.exit(os.waitstatus_to_exitcode(pty.spawn(sys.argv[2:], read)))`;

test("--bisect finds the release that brings a replacement and one that mends it, and --learn blocks the range", async () => {
  const box = await sandbox({
    providers: { acme: ["1.0.0", "1.1.0", "1.2.0", "1.3.0", "1.4.0", "1.5.0"] },
    program: `for (const name of ["web", "allowed"]) new acme.Widget(name, { size: 1 });`,
    rules: [
      { versions: ">=1.2.0 <1.5.0", name: "web", replace: "size" },
      { versions: ">=1.1.0", name: "allowed", update: "size" },
    ],
  });
  // It names the target, and holds for the releases before it too.
  const allowance = { id: "size", reason: "Safe.", at: "1.3.0", type: WIDGET, operation: "update", paths: ["size"] };
  box.write("upgrade-stack.yaml", { formatVersion: 1, provider: "acme", allowances: [allowance] });
  const to = (version) => ["--provider", "acme", "--to", version];
  const before = box.digest();

  expect((await box.cli(...to("1.3.0"), "--dry-run")).stdout).toMatch(/add --bisect\.\n$/);
  expect(box.calls({ version: "1.2.0" })).toEqual([]);

  const searched = await box.cli(...to("1.3.0"), "--yes", "--bisect", "--learn", "../learned.yaml");
  expect([searched.code, searched.stdout.trimEnd().split("\n").at(-1)], searched.stderr).toEqual([
    7,
    "1.2.0 brings this; 1.1.0 is clean, and so is 1.5.0: `--to 1.5.0`.",
  ]);
  expect(box.digest()).toEqual(before);

  const refused = await box.cli("path", ...to("1.4.0"), "--plans", "../learned.yaml", "--json");
  expect(refused.json.stacks[0].anomalies).toMatchObject([{ kind: "blocked-release", hint: "Use 1.5.0 instead." }]);
  expect((await box.cli(...to("1.5.0"), "--yes", "--json")).json.status).toBe("upgraded");
});

test("--allow writes one rule for many resources, and takes a replacement only by a yes of its own", async () => {
  const box = await sandbox({
    providers: ONE_HOP,
    program: `for (const name of ["a", "b", "db"]) new acme.Widget(name, { size: 1 });`,
    rules: [
      { versions: "2.0.0", name: ["a", "b"], update: "size" },
      { versions: "2.0.0", name: "db", replace: "size" },
    ],
  });
  const earlier = "# Ours.\r\nformatVersion: 1\r\nprovider: acme";
  box.write("upgrade-stack.yaml", earlier);
  const allow = [...TO_2, "--allow", "It's only #size: fine"];
  expect((await box.cli(...allow, "--dry-run")).code).toBe(2);

  const { code, json, stderr } = await box.cli(...allow, "--yes", "--json", "--html", "../report.html");

  expect([code, brief(json.stacks[0].anomalies)], stderr).toEqual([7, ["replace db size"]]);
  // The engine works on the two resources at once, so either can come first.
  expect(stderr).toMatch(new RegExp(`(a, b|b, a) \\(${WIDGET}\\)`));
  expect(json.stacks[0].allowances).toMatchObject([{ reason: "It's only #size: fine", changes: { length: 2 } }]);
  expect(box.read("upgrade-stack.yaml").startsWith(`${earlier}\r\n---\r\n`)).toBe(true);
  expect(box.read("upgrade-stack.yaml")).not.toContain("replace");
  expect(box.read("../report.html")).toMatch(/replace of acme:index:Widget.*Added 1 allowance/s);

  const asked = await box.run(
    "python3",
    "-c",
    SAY_YES,
    "replace db in fixture/dev? [y/N]",
    process.execPath,
    builtCli,
    ...allow,
    "--yes",
  );
  expect([asked.code, providerVersions(await box.state(), "acme")], asked.stdout).toEqual([0, ["2.0.0"]]);
});

test("a state with no version is upgraded from --from, and a new default is kept by the line that is printed", async () => {
  const program = (more = "") => `new acme.Widget("web", { size: 1, ${more} });`;
  const fills = (versions, tier) => ({
    versions,
    method: "Check",
    when: { path: "inputs.tier", is: "absent" },
    set: { "inputs.tier": tier, "inputs.__defaults": ["tier"] },
  });
  const box = await sandbox({
    providers: ONE_HOP,
    program: program(),
    rules: [fills("1.0.0", "silver"), fills("2.0.0", "gold")],
    schemas: [{ schema: schemaOf({ [WIDGET]: { size: number, tier: string } }) }],
  });
  await box.editState((deployment) => {
    const bare = JSON.stringify(deployment.resources)
      .replaceAll("default_1_0_0", "default")
      .replaceAll(/,?"version":"1.0.0"/g, "")
      .replaceAll("{,", "{");
    deployment.resources = JSON.parse(bare);
  });
  const before = await box.state();
  const upgrade = (...words) => box.cli(...TO_2, "--from", "1.0.0", "--json", ...words);

  const [{ hint }] = (await upgrade("--dry-run")).json.stacks[0].anomalies;
  expect(hint).toContain("tier has a new default.");
  box.setRules([fills("2.0.0", "gold"), { method: "Check", set: { "inputs.__defaults": ["tier"] } }]);
  box.setProgram(program(/write `(.*?)`/.exec(hint)[1]));

  const { json } = await upgrade("--yes");
  expect([json.status, hopsOf(json), json.stacks[0].pendingChanges], JSON.stringify(json)).toEqual([
    "upgraded",
    ["2.0.0"],
    [],
  ]);
  await box.cli("rollback", "--yes");
  expect((await box.state()).deployment.resources).toEqual(before.deployment.resources);
});

test("a repair leaves the provider what it migrates itself, and drops the one setting that it refuses", async () => {
  const target = {
    ...schemaOf({ [WIDGET]: { size: number, zone: string, admin: string } }),
    provider: { inputProperties: { region: string } },
  };
  const box = await sandbox({
    providers: ONE_HOP,
    config: { "acme:region": "east", "acme:loadFile": "false" },
    rules: [{ method: "Create", set: { zone: ["a"], admin: true } }],
    schemas: [{ schema: target }],
  });
  box.setRules([
    {
      versions: "2.0.0",
      method: "CheckConfig",
      when: { path: "inputs.loadFile", is: "present" },
      fail: 'unknown key "load_file"',
    },
    { versions: "2.0.0", method: "Read", when: { path: "zone", is: "list" }, fail: "expected text" },
    { versions: "2.0.0", method: "Read", when: { path: "admin", equals: true }, set: { admin: "migrated" } },
  ]);

  const { json } = await box.cli(...TO_2, "--yes", "--json");

  expect(json.status, JSON.stringify(json)).toBe("upgraded");
  expect(resourceNamed(await box.state(), "web").outputs).toMatchObject({ zone: "a", admin: "migrated" });
  expect(box.read("Pulumi.dev.yaml")).toContain("acme:region");
  expect(box.read("Pulumi.dev.yaml")).not.toContain("loadFile");
  expect(json.stacks[0].notices).toContainEqual(
    expect.objectContaining({ kind: "discarded", message: expect.stringContaining("loadFile") }),
  );
});
