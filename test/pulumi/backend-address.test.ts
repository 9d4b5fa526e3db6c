import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { addressOf, isSameBackend } from "../../src/pulumi/backend-address.js";
import { folderWith } from "../support/program.js";

test.each([
  ["postgres://me:hunter2@db:5432/state?sslmode=require&password=hunter2", "postgres://db:5432/state"],
  ["s3://bucket/team/?region=eu-west-1&endpoint=minio:9000&profile=a", "s3://bucket/team?endpoint=minio:9000"],
  ["azblob://state", "azblob://state?storage_account=live"],
  ["https://app.pulumi.com/someone", "https://api.pulumi.com"],
  ["file://./state?no_tmp_dir=true", "file://./state"],
])("%s is recorded as %s", (url, address) => {
  expect(addressOf(url, { AZURE_STORAGE_ACCOUNT: "live" })).toBe(address);
});

test("a local backend is the same under any of its paths, and a copy is not", async () => {
  const folder = folderWith({ "state/a": "", "copy/a": "" });
  symlinkSync("state", join(folder, "link"));
  const isState = (url) => isSameBackend("file://./state", url, folder);

  expect(
    await Promise.all([`file://${folder}/state/`, "file://link", "file://copy", "s3://state"].map(isState)),
  ).toEqual([true, true, false, false]);
});
