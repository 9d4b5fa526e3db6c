import { expect, test } from "vitest";
import { ROLLBACK, sharedSandbox, UPGRADE } from "../../support/faults.mjs";
import { providerVersions } from "../../support/sandbox.mjs";

let run: { id: string; directory: string };

const box = sharedSandbox({ passphrase: true, stacks: ["dev", "prod"] }, async () => {
  run = (await box.cli(...UPGRADE)).json.run;
});

test("the manifest stays for as long as another upgraded stack needs it", async () => {
  expect((await box.cli(...UPGRADE.with(1, "prod"))).json.status).toBe("upgraded");

  const { code, json } = await box.cli(...ROLLBACK, "--stack", "dev");

  expect([code, json.run.id, json.files]).toEqual([0, run.id, ["Pulumi.dev.yaml"]]);
  expect(json.notices[0].message).toContain(
    `prod is on the new version. Roll that back too, and then run \`upgrade-stack rollback ${run.id}\` again.`,
  );
  expect(box.installedVersion("@pulumi/acme")).toBe("2.0.0");

  expect((await box.cli(...ROLLBACK)).json.stacks).toMatchObject([{ name: "prod", status: "rolled-back" }]);
  expect((await box.cli(...ROLLBACK, run.id)).json.files).toEqual(["package.json", "package-lock.json"]);
  expect(await box.contents()).toEqual(box.original);
});

test("a run that is undone has no claim on what a later run writes", async () => {
  await box.cli(...ROLLBACK);
  expect((await box.cli(...UPGRADE)).json.status).toBe("upgraded");
  const before = box.digest({ ignore: [".upgrade-stack"] });

  const { code, json } = await box.cli(...ROLLBACK, run.id);

  expect([code, json.files]).toEqual([0, []]);
  expect(box.digest({ ignore: [".upgrade-stack"] })).toEqual(before);
});

test("a rollback that meets someone's lock changes nothing, and the run still stands", async () => {
  box.lockStack();
  const before = box.digest({ ignore: [".upgrade-stack"] });

  const { code, json } = await box.cli(...ROLLBACK);

  expect([code, json.error.code]).toEqual([1, "locked"]);
  expect(box.digest({ ignore: [".upgrade-stack"] })).toEqual(before);
  expect(box.runs()).toMatchObject([{ outcome: "upgraded" }]);
});

test("a rollback does not bring back a key that has been replaced", async () => {
  await box.pulumi("stack", "change-secrets-provider", "passphrase", { input: "another passphrase\n" });
  const before = box.digest();

  const { code, json } = await box.cli(...ROLLBACK, { env: { PULUMI_CONFIG_PASSPHRASE: "another passphrase" } });

  expect([code, json.error.message]).toEqual([1, expect.stringContaining("The secrets provider of dev has changed")]);
  expect(box.digest()).toEqual(before);
});

test("a restore that differs only inside a secret fails its verification, and the printed commands mend it", async () => {
  const wrong = await box.state();
  wrong.deployment.resources = structuredClone(box.original.resources);
  wrong.deployment.resources.at(-1).outputs.key.plaintext = '"hunter3"';
  const rollback = box.start(...ROLLBACK);
  await box.shims.hold("stack import");
  box.shims.release();
  await box.shims.hold("stack export --show-secrets");
  await box.importState(wrong);
  box.shims.release();

  const { code, json } = await rollback.result;

  expect([code, json.error.message]).toEqual([10, expect.stringContaining("dev does not match its backup")]);
  const commands = json.error.hint.split("\n").filter((line: string) => /^ {2}(pulumi stack|cp) /.test(line));
  await box.run("sh", "-ec", commands.join("\n"));
  expect(providerVersions(await box.state(), "acme")).toEqual(["1.0.0"]);
  expect((await box.cli(...ROLLBACK)).code).toBe(0);
  expect(await box.contents()).toEqual(box.original);
});
