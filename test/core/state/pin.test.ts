import { expect, test } from "vitest";
import { pinProvider } from "../../../src/core/state/pin.js";
import { bridgeParameters, providerName, requireMovable, useOf } from "../../../src/core/state/providers.js";
import { resourcesOf } from "../../../src/core/state/state.js";
import { PROVIDER, provider, stateOf, urn, widget } from "../patch/fixtures.js";

const named = (name, inputs) => ({ ...provider(), urn: urn(PROVIDER, name), inputs });
const pin = (...resources) => resourcesOf(pinProvider(stateOf(...resources), "acme", "2.0.0"));
const bridge = (parameters) => ({
  name: "terraform-provider",
  version: "0.8.0",
  parameterization: btoa(JSON.stringify(parameters)),
});

test.each([
  ["default_1_0_0", "1.0.0", "default_2_0_0"],
  ["default_1_0_0", "v1.0.0", "default_2_0_0"],
  ["default_1_0_0_http_/host", "1.0.0", "default_2_0_0_http_/host"],
  ["default_1_0_0_alpha_1", "1.0.0-alpha.1", "default_2_0_0"],
  ["default_1_0_10", "1.0.1", "default_2_0_0"],
  ["default", undefined, "default"],
  ["default-eu", "1.0.0", "default-eu"],
  ["eu_1_0_0", "1.0.0", "eu_1_0_0"],
])("the provider %s on %s is pinned as %s", (name, version, expected) => {
  const home = named(name, version ? { version } : null);
  expect(pin(home, widget("web", {}, home))).toMatchObject([
    { urn: urn(PROVIDER, expected), inputs: { version: "2.0.0" } },
    { provider: `${urn(PROVIDER, expected)}::p` },
  ]);
});

test("default providers merge in the earliest place, with the newest one's settings", () => {
  const [old, fresh] = [provider("1.0.0", { region: "old" }), { ...provider("1.5.0", { region: "new" }), id: "q" }];
  const reference = `${urn(PROVIDER, "default_2_0_0")}::q`;
  expect(pin(old, widget("a", {}, old), fresh, widget("b", {}, fresh))).toMatchObject([
    { id: "q", inputs: { region: "new" } },
    { id: "a", provider: reference },
    { id: "b", provider: reference },
  ]);
});

test.each([
  [{ pluginChecksums: { linux: "ab" } }, {}],
  [{ __internal: { pluginChecksums: {}, pluginDownloadURL: "u" } }, { __internal: { pluginDownloadURL: "u" } }],
  [{ __internal: {} }, { __internal: {} }],
])("the old binary's checksums go, and __internal neither comes nor goes: %j", (before, after) => {
  expect(pin(provider("1.0.0", before))[0].inputs).toEqual({ ...after, version: "2.0.0" });
});

test("a bridged provider moves the Terraform version, and the bridge stays", () => {
  const __internal = bridge({ remote: { url: "example/acme", version: "1.0.0" }, includes: ["x"] });
  const [pinned] = pin(provider("1.0.0", { __internal }));
  expect(bridgeParameters(pinned)).toEqual({ remote: { url: "example/acme", version: "2.0.0" }, includes: ["x"] });
  expect(useOf(stateOf(pinned), "acme").plugin.bridge).toEqual({ version: "0.8.0", address: "example/acme" });
});

test("an explicit provider that names the bridge's version stands on its parameters, and keeps that name", () => {
  const __internal = bridge({ remote: { url: "example/acme", version: "1.0.0" } });
  const explicit = named("eu", { version: "0.8.0", __internal });
  const [pinned] = pin(explicit);
  expect([explicit, pinned].map((each) => useOf(stateOf(each), "acme").versions)).toEqual([["1.0.0"], ["2.0.0"]]);
  expect(pinned.inputs.version).toBe("0.8.0");
});

test("an unused provider does not say where the stack stands", () => {
  const [nine, ten] = [provider("1.9.0"), provider("1.10.0")];
  const state = stateOf(provider("0.5.0"), ten, nine, widget("a", {}, ten), widget("b", {}, nine));
  expect(useOf(state, "acme").versions).toEqual(["1.9.0", "1.10.0"]);
  expect(useOf(state, "other")).toBeUndefined();
});

test.each([
  [{}, "does not record which version"],
  [{ version: "0.0.0", __internal: bridge({ local: { path: "./terraform-provider-acme" } }) }, "parameterized"],
])("a provider with the inputs %j cannot be moved", (inputs, message) => {
  const state = stateOf(named("default", inputs));
  expect(() => requireMovable(state, "acme", useOf(state, "acme"))).toThrow(message);
});

test.each(["azure-native", "@pulumi/azure-native", "pulumi-azure-native", "pulumi_azure_native", " Azure-Native "])(
  "%j names azure-native",
  (given) => expect(providerName(given)).toBe("azure-native"),
);
