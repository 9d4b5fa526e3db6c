import { expect, test } from "vitest";
import { storedConfigEdits } from "../../../src/core/path/stored-config.js";
import { provider, stateOf } from "../patch/fixtures.js";
import { bumpOf } from "./fixtures.js";

const config = {
  "acme:zone": { value: "north", secret: false },
  "acme:token": { value: "hush", secret: true },
  "web:size": { value: "1", secret: false },
};

function editsFor(operation) {
  const patches = [{ at: "2.0.0", types: ["pulumi:providers:acme"], operations: [operation] }];
  return storedConfigEdits(config, { start: stateOf(provider()), bumps: [bumpOf("1.0.0", "2.0.0", { patches })] }, []);
}

test.each([
  [{ move: { from: "absent", to: "other" } }, []],
  [
    { move: { from: "zone", to: "place.zone" } },
    [
      { key: "acme:place", action: "set", value: { zone: "north" } },
      { key: "acme:zone", action: "remove" },
    ],
  ],
  [
    { move: { from: "token", to: "key" } },
    [
      { key: "acme:key", action: "copy-secret", from: "acme:token" },
      { key: "acme:token", action: "remove" },
    ],
  ],
  [{ copy: { from: "token", to: "login.key" } }, [{ key: "acme:login", action: "by-hand" }]],
])("%j needs the edits %j", (operation, edits) => {
  expect(editsFor(operation)).toMatchObject({ edits, isPartial: false });
});

test("a patch that would have to read a secret is named, and has no edits", () => {
  expect(editsFor({ convert: { path: "token", using: "toNumber" } })).toEqual({
    reasons: ["patches-0: Why."],
    edits: [],
    isPartial: true,
  });
});
