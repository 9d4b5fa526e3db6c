import { expect, test } from "vitest";
import { bringHeldBack, heldIn, heldResources, setHeldAside } from "../../../src/core/path/held.js";
import { pinProvider } from "../../../src/core/state/pin.js";
import { recordedVersions } from "../../../src/core/state/providers.js";
import { resourcesOf } from "../../../src/core/state/state.js";
import { provider, stateOf, urn, WIDGET, widget } from "../patch/fixtures.js";

const INNER = urn(`kit:index:Kit$${WIDGET}`, "inner");
const WEB = urn(WIDGET, "web");

/** The program's own `web` on 1.0.0, and a component's `inner` on `version`. */
function stateWith(version) {
  const providers = [...new Set(["1.0.0", version])].map((each) => provider(each));
  return stateOf(...providers, widget("web"), widget("inner", { urn: INNER }, provider(version)));
}

test.each([
  ["on the program's version", "1.0.0", {}, []],
  ["on a version of its own", "1.5.0", {}, [INNER]],
  ["past the target", "3.0.0", {}, [INNER]],
  ["that goes on asking for the old version", "1.0.0", { [WEB]: "2.0.0", [INNER]: "1.0.0" }, [INNER]],
  ["that asks for the target", "1.5.0", { [WEB]: "2.0.0", [INNER]: "2.0.0" }, []],
  ["that crosses to the target's major", "1.5.0", { [WEB]: "2.0.0", [INNER]: "2.3.0" }, []],
])("of a component %s (%s, asking %j), %j is held", (_, version, asked, urns) => {
  const state = stateWith(version);
  const held = heldResources(state, "acme", "2.0.0", new Map(Object.entries(asked)));

  expect(heldIn(state, { held }).map((each) => each.urn)).toEqual(urns);
});

test("a held resource keeps its version while the provider that it shared is moved", () => {
  const state = stateWith("1.0.0");
  const asked = new Map(Object.entries({ [WEB]: "2.0.0", [INNER]: "1.0.0" }));
  const holding = { plugin: { name: "acme" }, held: heldResources(state, "acme", "2.0.0", asked) };

  const pinned = pinProvider(setHeldAside(state, holding), "acme", "2.0.0", () => true);
  const moved = bringHeldBack(pinned, holding, "2.0.0");

  const widgets = resourcesOf(moved).filter(({ type }) => type === WIDGET);
  expect(widgets.map(recordedVersions(moved, "acme"))).toEqual(["2.0.0", "1.0.0"]);
});
