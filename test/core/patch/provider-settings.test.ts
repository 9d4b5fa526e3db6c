import { describe, expect, test } from "vitest";
import { patchConfig } from "../../../src/core/patch/patch-config.js";
import { seal } from "../../../src/core/state/secrets.js";
import { PROVIDER, patchAll, patchOf, provider } from "./fixtures.js";

const PLURAL = [{ convert: { path: "role", using: "wrapList" } }, { move: { from: "role", to: "roles" } }];

test.each([
  ["JSON text", { role: '{"arn":"r"}', tags: '{ "a": 1 }' }, { roles: '[{"arn":"r"}]', tags: '{ "a": 1 }' }],
  ["secret JSON text", { role: seal('{"arn":"r"}') }, { roles: seal('[{"arn":"r"}]') }],
  ["structured values", { role: { arn: "r" } }, { roles: [{ arn: "r" }] }],
])("settings that the state holds as %s keep that form", (_, before, after) => {
  const { resources } = patchAll([provider("1.0.0", before)], PLURAL, { types: [PROVIDER] });
  expect(resources).toEqual([provider("1.0.0", after)]);
});

describe("in stack config", () => {
  const patched = (text: string, operations, rest = {}, from = "1.0.0") =>
    patchConfig(text, [patchOf(operations, { types: [PROVIDER], ...rest })], {
      provider: "acme",
      from,
      version: "2.0.0",
    });

  const lines = (...each: string[]) => `${each.join("\n")}\n`;
  const head = ["# Ask before editing.", "encryptionsalt: v1:salt", "config:", "  app:role: mine # not the provider's"];
  const before = lines(...head, "  acme:role:", "    token:", "      secure: v1:abc");
  const after = lines(...head, "  acme:roles:", "    - token:", "        secure: v1:abc");

  test("ciphertext moves along, and comments and other keys stay", () => {
    const { text, applied } = patched(before, PLURAL);

    expect(text).toBe(after);
    expect(applied).toMatchObject([{ discarded: false, edits: [{ path: "config.role" }, { path: "config.roles" }] }]);
  });

  test("CRLF is kept", () => {
    expect(patched(before.replaceAll("\n", "\r\n"), PLURAL).text).toBe(after.replaceAll("\n", "\r\n"));
  });

  const json = (name: string, value: unknown, indent: string) =>
    JSON.stringify({ config: { "app:role": "mine", [name]: value }, encryptionsalt: "v1:salt" }, null, indent);
  const role = { token: { secure: "v1:abc" } };

  test.each([
    ["four spaces", "    ", (text) => `${text}\n`],
    ["tabs", "\t", (text) => text],
    ["a byte order mark and CRLF", "  ", (text) => `\uFEFF${text.replaceAll("\n", "\r\n")}\r\n`],
  ])("JSON with %s stays so", (_, indent, dress) => {
    expect(patched(dress(json("acme:role", role, indent)), PLURAL).text).toBe(
      dress(json("acme:roles", [role], indent)),
    );
  });

  test("JSON on one line stays on one", () => {
    const { text } = patched(json("acme:role", role, ""), PLURAL);
    expect([JSON.parse(text), text.includes("\n")]).toEqual([JSON.parse(json("acme:roles", [role], "")), false]);
  });

  const SET = { set: { path: "zone", value: { id: "b" } } };

  test.each([
    [
      "its byte order mark, indentation and spelling",
      "\uFEFF---\nconfig:\n    acme:zone: a  # why\n\n    # Ours.\n    app:id:   012345678901234567890\n",
      "\uFEFF---\nconfig:\n    acme:zone:  # why\n        id: b\n\n    # Ours.\n    app:id:   012345678901234567890\n",
    ],
    [
      "what follows a nested value",
      "config:\n  acme:zone:\n    - a\n  # Ours.\n  app:id: 1\nsalt: s\n",
      "config:\n  acme:zone:\n    id: b\n  # Ours.\n  app:id: 1\nsalt: s\n",
    ],
    ["a last line with no end", "config:\n  app:id: 1", "config:\n  app:id: 1\n  acme:zone:\n    id: b\n"],
    ["its other keys, with no config", "salt: s\n", "salt: s\nconfig:\n  acme:zone:\n    id: b\n"],
    ["its other keys, with an empty config", "config:\nsalt: s\n", "config:\n  acme:zone:\n    id: b\nsalt: s\n"],
    ["a map in braces", "config: { app:id: 01 } # why\n", 'config: { app:id: 01, "acme:zone": {"id":"b"} } # why\n'],
  ])("YAML keeps %s", (_, text, expected) => {
    expect(patched(text, SET).text).toBe(expected);
  });

  test("a discard is flagged", () => {
    expect(patched(before, { remove: { path: "role" } })).toMatchObject({
      text: lines(...head),
      applied: [{ discarded: true }],
    });
  });

  test.each([
    ["read", { convert: { path: "role.token", using: "toNumber" } }],
    ["write", { set: { path: "key", value: "k", secret: true } }],
  ])("a patch that would %s a secret is left out and named", (_, operation) => {
    expect(patched(before, operation)).toMatchObject({ text: before, applied: [], unapplied: [{ id: "fix" }] });
  });

  test.each([{ using: "jsonDecode" }, { using: "toNumber" }, { using: "listToMap", key: "name" }])(
    "the conversion %j does not fit an object, and needs none of the secrets within it",
    (conversion) => {
      const result = patched(before, { convert: { path: "role", ...conversion } });
      expect(result).toEqual({ text: before, applied: [], unapplied: [] });
    },
  );

  test.each([
    ["the stack is past the patch", () => patched(before, PLURAL, {}, "2.0.0")],
    ["a condition fails", () => patched(before, PLURAL, { when: { path: "role", is: "string" } })],
    ["the patch is for resources", () => patched(before, PLURAL, { types: ["acme:*"] })],
    ["the operation is for outputs", () => patched(before, { remove: { path: "role", in: "outputs" } })],
  ])("nothing changes when %s", (_, run) => {
    expect(run()).toEqual({ text: before, applied: [], unapplied: [] });
  });
});
