import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { constants, gunzipSync } from "node:zlib";
import { beforeAll, describe, expect, test } from "vitest";
import { planWith, ROLLBACK, sharedSandbox, UPGRADE } from "../../support/faults.mjs";
import { filesContaining } from "../../support/files.mjs";
import { NEWEST_CLI, OLDEST_CLI, resourceNamed } from "../../support/sandbox.mjs";

/** Every secret holds this. The program's source has it only in pieces. */
const CANARY = "c4n4ry";
const PASSPHRASE = "sandbox passphrase";
const DEBUG = ["--log-level", "debug"];
const AS_TEXT = UPGRADE.filter((word) => word !== "--json");

const program = `
const secret = (name) => pulumi.secret("c4n" + "4ry-" + name);
const provider = new acme.Provider("explicit", { token: secret("setting") });
const password = new pulumi.Config().requireSecret("password");
const web = new acme.Widget("web", { size: 1, password, key: secret("input"), login: [{ pin: secret("nested") }] });
new acme.Widget("db", { size: 1 }, { provider });
exports.connection = secret("output");`;

const patch = {
  id: "move-secrets",
  at: "2.0.0",
  reason: "The outputs have a new shape.",
  types: ["acme:index:Widget"],
  operations: [
    { convert: { path: "login", in: "outputs", using: "unwrapList" } },
    { copy: { from: "login", to: "loginText", in: "outputs" } },
    { convert: { path: "loginText", in: "outputs", using: "jsonEncode" } },
    { copy: { from: "key", to: "keys", in: "outputs" } },
    { convert: { path: "keys", in: "outputs", using: "split", separator: "-" } },
    { set: { path: "token", in: "outputs", setting: "token" } },
  ],
};

describe.each([OLDEST_CLI, NEWEST_CLI])("on CLI %s", (cli) => {
  const box = sharedSandbox({
    passphrase: true,
    cli,
    program,
    secrets: { password: `${CANARY}-config`, "acme:token": `${CANARY}-token` },
    files: { "upgrade-stack.yaml": planWith(patch) },
  });

  // Later CLIs keep these logs unasked.
  beforeAll(() => {
    box.env.PULUMI_ENABLE_AUTOMATIC_LOGGING = "true";
  });

  /** The CLI's own logs, but for those that it has encrypted. They are compressed, which hides them from a search. */
  function readableLogs() {
    const folder = join(box.home, "logs");
    return (existsSync(folder) ? readdirSync(folder) : [])
      .map((name) => readFileSync(join(folder, name)))
      .filter((bytes) => bytes[0] === 0x1f && bytes[1] === 0x8b)
      .map((bytes) => gunzipSync(bytes, { finishFlush: constants.Z_SYNC_FLUSH }).toString())
      .join("\n");
  }

  /** Searches all the while the command runs. The shims' log of command lines is among the files. */
  async function watched(command) {
    const [holders, plans] = [new Set<string>(), new Set<string>()];
    const written = [box.tmp, box.dir, box.backend, box.home];
    let result;
    command.result.then((ended) => {
      result = ended;
    });
    while (!result) {
      for (const file of written.flatMap((folder) => filesContaining(folder, CANARY))) holders.add(file);
      for (const file of filesContaining(box.tmp, '"resourcePlans"')) plans.add(file);
      await sleep(250);
    }
    expect([...holders]).toEqual([]);
    for (const secret of [CANARY, PASSPHRASE]) {
      expect(box.filesContaining(secret)).toEqual([]);
      expect(result.stdout + result.stderr + readableLogs()).not.toContain(secret);
    }
    expect(box.shims.commands()).not.toEqual([]);
    return { ...result, plans };
  }

  test("an upgrade with patched secrets and a passphrase file, and its rollback, reveal nothing", async () => {
    // The stand-ins' folder is the one place that is not searched.
    writeFileSync(join(box.root, "stand-ins", "passphrase"), `${PASSPHRASE}\n`);
    const env = { PULUMI_CONFIG_PASSPHRASE: undefined, PULUMI_CONFIG_PASSPHRASE_FILE: "../stand-ins/passphrase" };

    const { code, stdout, stderr, plans } = await watched(box.start(...AS_TEXT, ...DEBUG, { env }));

    expect(code, stdout).toBe(0);
    expect(stdout).toMatch(/outputs\.login: .*\[secret\]/);
    expect(stderr).toContain('"msg":"command"');
    expect(box.shims.commands().some(({ line }) => line.includes("--save-plan"))).toBe(true);
    expect(plans.size, "no update plan reached the disk").toBe(0);
    if (cli === NEWEST_CLI)
      expect(readableLogs(), "the log of an import was searched").toContain("pulumi stack import");
    const { outputs } = resourceNamed(await box.state(), "web");
    for (const name of ["loginText", "keys", "token"]) expect(outputs[name].plaintext).toContain(CANARY);

    expect((await watched(box.start(...ROLLBACK, ...DEBUG, { env }))).code).toBe(0);
    expect(await box.contents()).toEqual(box.original);
  });

  test("a confirming preview that objects to a secret reveals nothing", async () => {
    box.setRules([{ backend: "real", versions: "2.0.0", name: "web", update: ["key", "password"] }]);

    const { json } = await watched(box.start(...UPGRADE, ...DEBUG));

    expect(json.status).toBe("rolled-back");
  });

  test("secrets that a failing provider quotes are masked", async () => {
    const fail = "rejected {{inputs.key}} {{inputs.password}} {{login}} {{config.token}}";
    box.setRules([{ versions: "2.0.0", method: "Read", name: "web", fail }]);

    const { json } = await watched(box.start(...UPGRADE, ...DEBUG, "--no-repair"));

    expect(json.stacks[0].anomalies[0].message).toContain(
      'rejected "[secret]" "[secret]" {"pin":"[secret]"} "[secret]"',
    );
  });

  test("a time-out, a held lock and a full disk reveal nothing", async () => {
    box.setRules([{ method: "Read", hang: true }]);
    expect((await watched(box.start(...UPGRADE, ...DEBUG, "--timeout", "8"))).code).toBe(9);

    box.setRules([]);
    const unlock = box.lockStack();
    expect((await watched(box.start(...UPGRADE, ...DEBUG))).json.error.code).toBe("locked");

    unlock();
    const report = await box.fillDiskAt("files");
    expect(report.status).toBe("rollback-failed");
    expect([JSON.stringify(report).includes(CANARY), box.filesContaining(CANARY)]).toEqual([false, []]);
  });

  test("a kill leaves nothing in clear", async () => {
    await box.killAt("confirm");

    expect(box.leftovers()).toContainEqual(expect.stringMatching(/^upgrade-stack-scratch-/));
    expect(box.filesContaining(CANARY)).toEqual([]);
    expect(readableLogs()).not.toContain(CANARY);
  });

  test.each([
    ["wrong", `${CANARY}-guess`],
    ["missing", undefined],
  ])("a %s passphrase is named as the cause, and nothing is written", async (_, passphrase) => {
    const before = box.digest();

    const { code, json } = await watched(
      box.start(...UPGRADE, ...DEBUG, { env: { PULUMI_CONFIG_PASSPHRASE: passphrase } }),
    );

    expect([code, json.error.code], json.error.message).toEqual([1, "secrets"]);
    expect(box.digest()).toEqual(before);
  });
});
