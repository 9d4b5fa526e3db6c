import { expect, test } from "vitest";
import { forecast } from "../../../src/core/path/hops.js";
import { withTypesReversed } from "../../../src/core/repair/way-back.js";
import { compactSchema } from "../../../src/core/state/schema.js";
import { resourcesOf } from "../../../src/core/state/state.js";
import { answer } from "../gate/fixtures.js";
import { provider, stateOf, urn, widget } from "../patch/fixtures.js";
import { bumpOf } from "../path/fixtures.js";

const HOME = provider("2.1.0");
const [NEW, OLD, DATED] = ["acme:cosmos:Db", "acme:documents:Db", "acme:documents/v20240101:Db"];

/** From each type to its aliases. */
function schemaOf(types) {
  const resources = Object.entries(types).map(([type, aliases]) => [type, { aliases }]);
  return compactSchema({ resources: Object.fromEntries(resources) }, "schema");
}

function goBack(resources, later, earlier, to = "1.9.0") {
  const start = stateOf(HOME, ...resources);
  const hop = { bump: bumpOf("2.1.0", to), version: to, extra: [] };
  const world = { schemaOf: { "2.1.0": schemaOf(later), [to]: earlier && schemaOf(earlier) } };
  const { result: hops } = answer({}, world, () => withTypesReversed([hop], start));
  return resourcesOf(forecast(start, [{ hops }]).state).filter((resource) => resource.provider);
}

test.each([
  ["takes its alias", [OLD], { [OLD]: [] }, OLD],
  ["takes the alias that names no API version", [DATED, OLD], { [DATED]: [], [OLD]: [] }, OLD],
  ["stays if the earlier major has it", [OLD], { [OLD]: [], [NEW]: [] }, NEW],
  ["stays if the earlier major lacks its alias", [OLD], {}, NEW],
  ["stays if two aliases are as likely", ["acme:a:Db", "acme:b:Db"], { "acme:a:Db": [], "acme:b:Db": [] }, NEW],
  ["stays if a schema cannot be had", [OLD], undefined, NEW],
])("on a way back, a type %s", (_, aliases, earlier, type) => {
  const resources = goBack([widget("db", { type: NEW }, HOME)], { [NEW]: aliases }, earlier);
  expect(resources).toMatchObject([{ type, urn: urn(type, "db") }]);
});

test("no type is reversed within a major", () => {
  const resources = goBack([widget("db", { type: NEW }, HOME)], { [NEW]: [OLD] }, { [OLD]: [] }, "2.0.0");
  expect(resources).toMatchObject([{ type: NEW }]);
});

test("a parent and its child both go back", () => {
  const [newTable, oldTable] = ["acme:cosmos:Table", "acme:documents:Table"];
  const parent = widget("db", { type: NEW }, HOME);
  const child = widget("t", { type: newTable, urn: urn(`${NEW}$${newTable}`, "t"), parent: parent.urn }, HOME);

  const resources = goBack([parent, child], { [NEW]: [OLD], [newTable]: [oldTable] }, { [OLD]: [], [oldTable]: [] });

  expect(resources[1]).toMatchObject({ type: oldTable, urn: urn(`${OLD}$${oldTable}`, "t"), parent: urn(OLD, "db") });
});
