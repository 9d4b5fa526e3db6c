import { expect, test } from "vitest";
import { settingsTranslation } from "../../../src/core/path/translate-settings.js";
import { withCurrentCredentials } from "../../../src/core/state/credentials.js";
import { seal } from "../../../src/core/state/secrets.js";
import { resourcesOf } from "../../../src/core/state/state.js";
import { PROVIDER, patchOf, provider, stateOf } from "../patch/fixtures.js";
import { bumpOf } from "./fixtures.js";

const forSettings = (id, at, operations, rest = {}) => ({
  id,
  at,
  reason: "Why.",
  types: [PROVIDER],
  operations,
  ...rest,
});
const patches = [
  forSettings("roles", "2.0.0", [
    { convert: { path: "role", using: "wrapList", when: "object" } },
    { move: { from: "role", to: "roles" } },
  ]),
  forSettings("login", "3.0.0", [{ move: { from: "token", to: "login" } }], { from: ">=2" }),
  forSettings("zone", "3.0.0", [{ move: { from: "zone", to: "region" } }]),
];

const secret = (value) => ({ value, secret: true });
const CONFIG = {
  "acme:role": secret('{"id":"new"}'),
  "acme:token": { value: "new", secret: false },
  "acme:zone": { value: "south", secret: false },
};
const ROLE = seal('{"id":"new"}');
const ROLES = seal('[{"id":"new"}]');

/** The settings of a provider once it has been lent the credentials, on a path to 3.0.0. */
function lent(home, { from = "1.0.0", stops = ["2.0.0", "3.0.0"], config = CONFIG, extra = [] } = {}) {
  const bump = bumpOf(from, "3.0.0", { patches });
  const hops = stops.map((version) => ({ bump, version, reason: "", extra }));
  const translate = settingsTranslation(bump, hops, new Map([["acme", "1.0.0"]]));
  const [{ inputs }] = resourcesOf(withCurrentCredentials(stateOf(home), "acme", config, translate));
  const { version, ...settings } = inputs;
  return settings;
}

test.each([
  ["1.0.0", { role: ROLE, token: seal("new") }],
  ["2.0.0", { roles: ROLES, token: seal("new") }],
  ["3.0.0", { roles: ROLES, login: seal("new") }],
])("a provider on %s gets the credentials, and nothing else, in the form of that version", (version, expected) => {
  expect(lent(provider(version))).toEqual(expected);
});

test("a config that is behind the state catches up for a refresh on the old version", () => {
  expect(lent(provider("2.0.0"), { from: "2.0.0", stops: [] })).toEqual({ roles: ROLES, token: seal("new") });
});

test("a config that is already edited for the target gives its new name only to a provider that knows it", () => {
  const config = { "acme:roles": secret('[{"id":"new"}]') };
  expect(lent(provider("1.0.0", { role: seal("old") }), { config })).toEqual({ role: seal("old") });
  expect(lent(provider("2.0.0", { roles: seal("old") }), { config })).toEqual({ roles: ROLES });
});

test("a secret setting that a repair has removed is not put back", () => {
  const repair = { ...patchOf({ remove: { path: "token" } }, { types: [PROVIDER] }), urns: [provider().urn] };
  expect(lent(provider("2.0.0"), { extra: [repair] })).toEqual({ roles: ROLES });
});
