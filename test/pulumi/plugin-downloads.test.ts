import { mkdirSync, readdirSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { PluginDownloads } from "../../src/pulumi/plugin-downloads.js";
import { identify } from "../../src/system/process-identity.js";
import { folderWith } from "../support/program.js";

const OTHER_COMMAND = "upgrade-stack/commands/other.json";

function pulumiHome(files = {}) {
  const home = folderWith({ "plugins/resource-acme-v1.0.0/binary": "", ...files });
  const folderOf = (version: string) => join(home, "plugins", `resource-acme-v${version}`);
  return {
    home,
    folderOf,
    open: () => PluginDownloads.open(home),
    installed: () => readdirSync(join(home, "plugins")).map((name) => name.replace("resource-acme-v", "")),
    async download(command: PluginDownloads, version: string) {
      mkdirSync(folderOf(version));
      writeFileSync(`${folderOf(version)}.lock`, "");
      await command.add("acme", version, folderOf(version));
    },
  };
}

async function passThrough({ open, download }, version = "2.0.0") {
  const command = await open();
  await download(command, version);
  await command.close();
}

test("a download stays until the last of several commands ends, and for good if any of them needs it", async () => {
  const { open, download, installed } = pulumiHome();
  const [first, second] = [await open(), await open()];
  await download(first, "2.0.0");
  await download(first, "3.0.0");
  await second.keep("acme", "3.0.0");

  await first.close();
  expect(installed()).toContain("2.0.0");
  await second.close();
  expect(installed()).toEqual(["1.0.0", "3.0.0", "3.0.0.lock"]);
});

test("commands that end at the same time leave nothing", async () => {
  const { open, download, installed } = pulumiHome();
  const commands = [await open(), await open(), await open()];
  await download(commands[0], "2.0.0");

  await Promise.all(commands.map((command) => command.close()));

  expect(installed()).toEqual(["1.0.0"]);
});

test("a killed command holds nothing back", async () => {
  const killed = { ...(await identify(process.pid)), birth: "earlier" };
  const machine = pulumiHome({ [OTHER_COMMAND]: { process: killed, activity: "using" } });

  await passThrough(machine);

  expect([machine.installed(), readdirSync(join(machine.home, "upgrade-stack/commands"))]).toEqual([["1.0.0"], []]);
});

test("a command in another container holds removals back, but not for ever", async () => {
  const machine = pulumiHome({ [OTHER_COMMAND]: { process: { pid: 1, host: "elsewhere" }, activity: "using" } });
  await passThrough(machine);
  expect(machine.installed()).toContain("2.0.0");

  utimesSync(join(machine.home, OTHER_COMMAND), 0, 0);
  await passThrough(machine, "3.0.0");
  expect(machine.installed()).toEqual(["1.0.0"]);
});

test("a command that starts during a removal waits for it", async () => {
  const remover = await identify(process.pid);
  const { home, open } = pulumiHome({ [OTHER_COMMAND]: { process: remover, activity: "removing" } });

  const opening = open();
  expect(await Promise.race([opening, sleep(500, "waiting")])).toBe("waiting");
  writeFileSync(join(home, OTHER_COMMAND), JSON.stringify({ process: remover, activity: "using" }));

  expect(await opening).toBeInstanceOf(PluginDownloads);
});

test("a plugin that someone has installed again is theirs, and a record cannot name any other folder", async () => {
  const { home, open, download, folderOf, installed } = pulumiHome();
  const command = await open();
  await download(command, "2.0.0");
  utimesSync(folderOf("2.0.0"), 1, 1);
  await command.add("all", "1.0.0", join(home, "plugins"));

  await command.close();

  expect(installed()).toEqual(["1.0.0", "2.0.0", "2.0.0.lock"]);
});

test("a home in which nothing can be registered stops no command, and loses no plugin", async () => {
  const machine = pulumiHome({ "upgrade-stack": "not a folder" });

  await passThrough(machine);

  expect(machine.installed()).toContain("2.0.0");
});
