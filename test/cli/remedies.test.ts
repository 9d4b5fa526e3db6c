// What the offline commands advise, and what they refrain from.
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { provider, stateOf, WIDGET, widget } from "../core/patch/fixtures.js";
import { schemaOf } from "../support/reports.mjs";
import { offline, PATCH, PATH, stateWith } from "./offline.js";

const planOf = (rules) => ({ "upgrade-stack.yaml": { formatVersion: 1, provider: "acme", ...rules } });
const messagesOf = ({ document }) => document.stacks[0].notices.map(({ message }) => message);
const renamed = (state, name, version, type) =>
  JSON.parse(JSON.stringify(state).replaceAll(WIDGET, type).replaceAll("acme", name).replaceAll("1.0.0", version));

function stateOn(settings, name = "default_1_0_0") {
  const state = stateOf(
    { ...provider(), inputs: settings, outputs: settings },
    widget("web", { outputs: { size: 1 } }),
  );
  return JSON.parse(JSON.stringify(state).replaceAll("default_1_0_0", name));
}

test("a version that only the default provider's name has is used, and `patch` records none", async () => {
  const { json, read } = offline({ "state.json": stateOn({}, "default_1_2_0") });

  expect((await json(...PATCH)).document.stacks[0].hops[0].from).toBe("1.2.0");
  expect(read("out.json")).toEqual(read("state.json"));
});

test("a state with no version at all is refused with the flag that helps, which cannot overrule a recorded one", async () => {
  const { json } = offline({ "bare.json": stateOn({}, "default") });
  const bare = ["path", "--state", "bare.json", "--provider", "acme", "--to", "3.1.0"];

  expect((await json(...bare)).document.error.hint).toContain("--from acme@VERSION");
  expect((await json(...bare, "--from", "acme@1.4.0")).document.stacks[0].hops[0].from).toBe("1.4.0");
  expect((await json(...PATH, "--to", "3.1.0", "--from", "1.4.0")).document.error).toMatchObject({
    code: "usage",
    message: expect.stringContaining("records 1.0.0"),
  });
});

test("a release is blocked by a setting or a property, and the advice passes over one that is blocked too", async () => {
  const blocked = [
    {
      id: "login",
      versions: "1.1.0",
      use: "1.1.1",
      reason: "Bad.",
      types: ["pulumi:providers:acme"],
      when: { path: "login.role", is: "present" },
    },
    { id: "small", versions: "1.1.1", reason: "Bad.", types: [WIDGET], when: { path: "size", equals: 1 } },
    { id: "large", versions: "1.1.2", reason: "Bad.", types: [WIDGET], when: { path: "size", equals: 9 } },
  ];
  const files = planOf({ blocked, releases: ["1.1.2", "1.2.0"] });
  const pathFor = (settings) => offline({ ...files, "state.json": stateOn(settings) }).json(...PATH, "--to", "1.1.0");

  expect((await pathFor({ login: "{}" })).code).toBe(0);
  expect((await pathFor({ login: '{"role":"a"}' })).document.stacks[0].anomalies).toMatchObject([
    { hint: "Use 1.1.2 instead." },
  ]);
});

test("a type that the target does not list is removed only if the old schema does", async () => {
  const { json } = offline({ "new.json": schemaOf({}), "old.json": schemaOf({ [WIDGET]: {} }) });

  const unproven = await json(...PATCH, "--schema", "new.json");
  expect([unproven.code, messagesOf(unproven)]).toEqual([0, [expect.stringContaining("may serve it")]]);
  expect(unproven.stdout).not.toContain("--forget");
  const proven = await json(...PATCH, "--schema", "new.json", "--old-schema", "old.json");
  expect([proven.code, proven.document.stacks[0].anomalies[0].kind]).toEqual([7, "removed-type"]);
});

test("`patch` says that the provider's own migration may expect what it has converted", async () => {
  const { json } = offline({ "schema.json": schemaOf({ [WIDGET]: { size: { type: "string" } } }) });
  expect(messagesOf(await json(...PATCH, "--schema", "schema.json"))).toEqual([
    expect.stringMatching(/own migration .* size/),
  ]);
});

test("`patch` leaves aws 6 the setting that it reads", async () => {
  const state = renamed(
    stateOn({ version: "1.0.0", assumeRole: '{"roleArn":"a"}' }),
    "aws",
    "6.83.4",
    "aws:ec2/vpc:Vpc",
  );
  const { json, read } = offline({ "state.json": state, ...planOf({ provider: "aws" }) });

  const patched = await json(
    "patch",
    "--state",
    "state.json",
    "--provider",
    "aws",
    "--to",
    "7.2.0",
    "--out",
    "out.json",
  );

  expect(read("out.json").deployment.resources[0]).toEqual(state.deployment.resources[0]);
  expect(messagesOf(patched)).toContainEqual(expect.stringContaining("assume-roles was left out"));
});

test.each([
  ["aws", "6.83.4", "7.2.0", "aws:opsworks/stack:Stack", /no longer has aws:opsworks.*No other type claims it/],
  [
    "azure-native",
    "2.92.3",
    "3.2.0",
    "azure-native:storage/v20230101:StorageAccount",
    /use azure-native:storage:StorageAccount/,
  ],
])("`path` names a type that %s %s has and %s lacks", async (name, from, to, type, expected) => {
  const { json } = offline({ "state.json": renamed(stateWith({}), name, from, type) });
  expect(messagesOf(await json("path", "--state", "state.json", "--provider", name, "--to", to))).toEqual([
    expect.stringMatching(expected),
  ]);
});

test("a compressed checkpoint is refused with a request for an export", async () => {
  const { cli } = offline({ "state.json": gzipSync("{}") });
  expect(await cli(...PATH, "--to", "3.1.0")).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/stack export.*compressed/),
  });
});
