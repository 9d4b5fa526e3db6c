import { existsSync, readdirSync, rmSync, statfsSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { emptySandbox, providerVersions, sandbox } from "../support/sandbox.mjs";
import { startPluginServer } from "../support/stand-ins/plugin-server.mjs";

const to = (version: string) => ["--provider", "acme", "--to", version, "--yes", "--json"];

/** A stack on the first release, whose other plugins are not installed and come from a server. */
async function sandboxThatDownloads(releases: string[], rules = []) {
  const empty = await emptySandbox({ providers: { acme: releases }, rules });
  const server = await startPluginServer(empty);
  const program = `new acme.Widget("web", { size: 1 }, { pluginDownloadURL: "${server.url}" });`;
  const box = { ...empty, ...(await empty.addProject("project", { program })) };
  for (const version of releases.slice(1)) box.removePlugin("acme", version);
  box.env.PULUMI_DISABLE_AUTOMATIC_PLUGIN_ACQUISITION = undefined;
  const names = () => readdirSync(join(box.home, "plugins"));
  return { box, server, plugins: () => names().flatMap((name) => /resource-acme-v([\d.]+)$/.exec(name)?.[1] ?? []) };
}

test("a stop that was downloaded is removed, and a plugin that was there or that a rollback needs is not", async () => {
  const { box, server, plugins } = await sandboxThatDownloads(["1.0.0", "1.1.0", "1.2.0", "2.0.0"]);
  box.installPlugin("acme", "1.1.0");

  const { json } = await box.cli(...to("2.0.0"), "--via", "1.1.0", "--via", "1.2.0");

  expect([json.status, server.downloads], json.error?.message).toEqual(["upgraded", ["2.0.0", "1.2.0"]]);
  expect(plugins()).toEqual(["1.0.0", "1.1.0", "2.0.0"]);
  expect((await box.cli("rollback", "--yes")).code).toBe(0);
  expect([plugins(), server.downloads.length]).toEqual([["1.0.0", "1.1.0", "2.0.0"], 2]);
});

test("a search leaves the releases that it recommends, and none of the others", async () => {
  const releases = ["1.0.0", "1.1.0", "1.2.0", "1.3.0", "1.4.0"];
  const { box, server, plugins } = await sandboxThatDownloads(releases, [{ versions: ">=1.2.0", replace: "size" }]);

  const { json } = await box.cli(...to("1.4.0"), "--bisect");

  expect(json.stacks[0].bisection).toMatchObject({ brings: "1.2.0", before: "1.1.0" });
  expect([server.downloads, plugins()]).toEqual([expect.arrayContaining(["1.2.0"]), ["1.0.0", "1.1.0", "1.4.0"]]);
});

test("a plugin that would not fit is not downloaded", async () => {
  const { box, server } = await sandboxThatDownloads(["1.0.0", "2.0.0"]);
  // A sparse file makes the installed release look as large as the whole disk, and takes no space.
  const padding = join(box.home, "plugins/resource-acme-v1.0.0/padding");
  const { blocks, bsize } = statfsSync(box.home);
  writeFileSync(padding, "");
  truncateSync(padding, blocks * bsize);
  const before = box.digest();

  const { code, json } = await box.cli(...to("2.0.0"));
  rmSync(padding);

  expect([code, json.error.code, server.downloads]).toEqual([1, "missing-plugin", []]);
  expect(json.error.message).toMatch(/acme 2\.0\.0 was not downloaded: it needs about .* GB in .*, where .* are free/);
  expect(box.digest()).toEqual(before);
});

test("a run keeps its saved packages for as long as it can be undone", async () => {
  const box = await sandbox({ providers: { acme: ["1.0.0", "1.1.0", "1.2.0", "1.3.0"] } });
  const upgrade = async (version) => (await box.cli(...to(version))).json.run.directory;
  const havePackages = (...runs) => runs.map((run) => existsSync(join(run, "packages")));

  const first = await upgrade("1.1.0");
  box.setProgram('new acme.Widget("web", { size: 2 });');
  await box.up();
  const second = await upgrade("1.2.0");
  const third = await upgrade("1.3.0");

  expect(havePackages(first, second, third)).toEqual([false, true, true]);
  expect(readdirSync(first)).toEqual(expect.arrayContaining(["run.json", "state-1-dev.json"]));
  for (const _ of [third, second]) {
    expect((await box.cli("rollback", "--yes", "--json")).json.restored.differences).toEqual([]);
  }
  expect(providerVersions(await box.state(), "acme")).toEqual(["1.1.0"]);
  expect((await box.cli("rollback", "--yes", "--json")).json.error.code).toBe("rollback-refused");
});
