// Kinds of fault that users have met with real providers, here with a provider that no shipped plan knows.
import { expect, test } from "vitest";
import { PROVIDER, provider, stateOf, urn, WIDGET, widget } from "../core/patch/fixtures.js";
import { offline, PATCH, PATH, stateWith } from "./offline.js";

const HEAD = "formatVersion: 1\nprovider: acme\nreleases: [2.0.0, 3.1.0, 3.2.0]\n";
const WITH_SCHEMA = [...PATCH, "--schema", "schema.json"];

test("a release that is faulty for a type is refused only for the stacks that hold it", async () => {
  const plan = `${HEAD}blocked: [{ id: labels, versions: 3.1.0, use: 3.2.0, types: [${WIDGET}], reason: Bad labels. }]`;
  const pathFor = (type) => {
    const files = { "upgrade-stack.yaml": plan, "state.json": stateOf(provider(), widget("web", { type })) };
    return offline(files).cli(...PATH, "--to", "3.1.0");
  };

  expect(await pathFor(WIDGET)).toMatchObject({ code: 7, stdout: expect.stringMatching(/Bad labels.*Use 3\.2\.0/s) });
  expect(await pathFor("acme:index:Gadget")).toMatchObject({ code: 0, stdout: expect.stringContaining("3.2.0 may") });
});

test("a stack that is recorded on the target gets the value that it still lacks, from each resource's provider", async () => {
  const patch = `{ id: zone, at: 3.0.0, reason: Needed., types: [${WIDGET}], operations: [set: { path: zone, in: outputs, setting: zone, when: absent }] }`;
  const north = provider("3.1.0", { zone: "north" });
  const south = { ...provider("3.1.0", { zone: "south" }), urn: urn(PROVIDER, "south") };
  const widgets = [widget("a", {}, north), widget("b", {}, south), widget("c", { outputs: { zone: "own" } }, south)];
  const { cli, read } = offline({
    "upgrade-stack.yaml": `${HEAD}patches: [${patch}]`,
    "state.json": stateOf(north, south, ...widgets),
  });

  expect((await cli(...PATCH)).code).toBe(0);
  const zones = read("out.json").deployment.resources.flatMap(({ outputs }) => outputs?.zone ?? []);
  expect(zones).toEqual(["north", "south", "own"]);
});

test("a deprecated input is said to replace the resource if it is changed", async () => {
  const owner = { type: "string", deprecationMessage: "Use ownerId.", willReplaceOnChanges: true };
  const { json } = offline({
    "state.json": stateOf(provider(), widget("web", { inputs: { owner: "a" } })),
    "schema.json": { name: "acme", resources: { [WIDGET]: { inputProperties: { owner } } } },
  });
  const notices = [
    { kind: "deprecated", message: expect.stringMatching(/owner is deprecated.*replaces the resource/) },
  ];

  expect(await json(...WITH_SCHEMA)).toMatchObject({ code: 0, document: { stacks: [{ notices }] } });
});

test("a way back to an earlier major has a path, and a shipped list of types names the earlier one", async () => {
  const home = { ...provider("7.1.0"), urn: urn("pulumi:providers:aws", "default"), type: "pulumi:providers:aws" };
  const forwarder = widget("dns", { type: "aws:directoryservice/conditionalForwarder:ConditionalForwarder" }, home);
  const words = [...PATH.with(-1, "aws"), "--to", "6.83.0", "--allow-downgrade"];

  const { code, document } = await offline({ "state.json": stateOf(home, forwarder) }).json(...words);

  expect([code, document.stacks[0].hops]).toMatchObject([0, [{ from: "7.1.0", version: "6.83.0" }]]);
  expect(document.stacks[0].notices).toMatchObject([{ message: expect.stringContaining("ConditionalForwader") }]);
});

const [READ, WRITE] = ["read", "write"].map((role, port) => ({ role, port }));

test.each([
  ["names a property with each item", [READ, WRITE], 0, { read: { port: 0 }, write: { port: 1 } }],
  ["has one item", [WRITE], 0, { write: { port: 1 } }],
  ["names a property twice", [READ, { ...READ, port: 2 }], 7],
  ["names one that the object lacks", [READ, { role: "admin", port: 2 }], 7],
  ["has a field with no place", [READ, { ...WRITE, host: "a" }], 7],
])("a list that has become an object is keyed by a field only if nothing is lost: it %s", async (...row) => {
  const [, listeners, code, repaired = listeners] = row;
  const listener = { $ref: "#/types/acme:index:Listener" };
  const types = {
    "acme:index:Listeners": { type: "object", properties: { read: listener, write: listener } },
    "acme:index:Listener": { type: "object", properties: { port: { type: "integer" } } },
  };
  const resources = { [WIDGET]: { properties: { listeners: { $ref: "#/types/acme:index:Listeners" } } } };
  const { cli, read } = offline({ "state.json": stateWith({ listeners }), "schema.json": { resources, types } });

  expect((await cli(...WITH_SCHEMA)).code).toBe(code);
  expect(read("out.json")).toEqual(stateWith({ listeners: repaired }));
});
