import { expect, test } from "vitest";
import { withCurrentCredentials } from "../../../src/core/state/credentials.js";
import { seal } from "../../../src/core/state/secrets.js";
import { resourcesOf } from "../../../src/core/state/state.js";
import { PROVIDER, provider, stateOf, urn } from "../patch/fixtures.js";

const stored = provider("1.0.0", { region: "north", licence: seal("old") });
const lend = (home, key, secret = false) =>
  withCurrentCredentials(stateOf(home), "acme", { [key]: { value: "new", secret } });

test.each([
  ["accessToken", false],
  ["apiKey", false],
  ["credentials", false],
  ["profile", false],
  ["licence", false],
  ["anything", true],
])("acme:%s is lent, as a secret", (name, secret) => {
  const [{ inputs }] = resourcesOf(lend(stored, `acme:${name}`, secret));
  expect(inputs).toEqual({ ...stored.inputs, [name]: seal("new") });
});

test.each([
  ["a region", stored, "acme:region"],
  ["another package's token", stored, "acme-extra:token"],
  ["an explicit provider's token", { ...stored, urn: urn(PROVIDER, "eu") }, "acme:token"],
])("%s is not lent", (_, home, key) => {
  expect(lend(home, key)).toEqual(stateOf(home));
});
