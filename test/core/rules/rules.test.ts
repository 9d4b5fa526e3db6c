import { expect, test } from "vitest";
import { planSchema } from "../../../src/core/rules/plan.js";
import { narrowToTypes, rulesFor } from "../../../src/core/rules/rules.js";

const plan = (fields: object) => planSchema.parse({ formatVersion: 1, provider: "acme", ...fields });
const stop = (id: string, fields = {}) => ({ id, reason: "first", version: "2.0.0", ...fields });
const ids = (rules: { id: string }[]) => rules.map(({ id }) => id);

test("a later plan replaces a rule in its place, turns others off and adds its own", () => {
  const shipped = plan({ stops: ["a", "b", "c", "d"].map((id) => stop(id)) });
  const own = plan({
    disable: ["c"],
    stops: [stop("e"), stop("a", { reason: "second" })],
    advisories: [{ id: "d", reason: "no longer a stop", at: "2.0.0" }],
  });

  const { stops, advisories } = rulesFor([shipped, own], { name: "acme" });

  expect([ids(stops), ids(advisories)]).toEqual([["a", "b", "e"], ["d"]]);
  expect(stops[0].reason).toBe("second");
});

test("a plan applies to its own provider and packaging", () => {
  const plans = [
    plan({ stops: [stop("any")] }),
    plan({ packaging: "pulumi", stops: [stop("native")] }),
    plan({ packaging: "terraform", stops: [stop("bridged")] }),
    plan({ provider: "other", stops: [stop("other")] }),
  ];
  const bridge = { version: "0.14.0", address: "example.com/acme/acme" };

  expect(ids(rulesFor(plans, { name: "acme" }).stops)).toEqual(["any", "native"]);
  expect(ids(rulesFor(plans, { name: "acme", bridge }).stops)).toEqual(["any", "bridged"]);
});

test("a rule with types needs the stack to hold one", () => {
  const stops = [stop("any"), stop("held", { types: ["acme:dns:*"] }), stop("not", { types: ["acme:db:Server"] })];
  const rules = rulesFor([plan({ stops })], { name: "acme" });

  expect(ids(narrowToTypes(rules, ["acme:dns:Zone"]).stops)).toEqual(["any", "held"]);
});
