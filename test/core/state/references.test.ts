import { expect, test } from "vitest";
import { dropResources, followTypes, redirectReferences } from "../../../src/core/state/references.js";
import { encrypted, SIGNATURE, seal } from "../../../src/core/state/secrets.js";
import { provider, urn, WIDGET, widget } from "../patch/fixtures.js";
import { RESOURCE_REFERENCE } from "./arbitraries.js";

const GADGET = "acme:index:Gadget";
const [OLD, NEW] = [urn(WIDGET, "web"), urn(GADGET, "web")];
const link = (target) => ({ [SIGNATURE]: RESOURCE_REFERENCE, urn: target, id: "web" });

test.each([
  ["parent", (target) => target],
  ["deletedWith", (target) => target],
  ["viewOf", (target) => target],
  ["dependencies", (target) => [target]],
  ["replaceWith", (target) => [target]],
  ["propertyDependencies", (target) => ({ a: [target], b: null })],
  ["inputs", (target) => ({ list: [1, link(target)], text: OLD, locked: encrypted("x") })],
  ["outputs", (target) => ({ hidden: seal({ inner: link(target) }) })],
])("a rename is followed in %s", (field, holding) => {
  const redirected = redirectReferences([widget("user", { [field]: holding(OLD) })], new Map([[OLD, NEW]]), new Map());
  expect(redirected).toEqual([widget("user", { [field]: holding(NEW) })]);
});

test("a new type reaches the URNs of all descendants", () => {
  const child = { urn: urn(`${WIDGET}$x:y:Z`, "child"), type: "x:y:Z", parent: OLD };
  const grandchild = { urn: urn(`${WIDGET}$x:y:Z$x:y:Z`, "grand"), type: "x:y:Z", parent: child.urn };
  expect(followTypes([{ ...widget("web"), type: GADGET }, child, grandchild], new Set([OLD])).resources).toMatchObject([
    { urn: NEW },
    { urn: urn(`${GADGET}$x:y:Z`, "child"), parent: NEW },
    { urn: urn(`${GADGET}$x:y:Z$x:y:Z`, "grand"), parent: urn(`${GADGET}$x:y:Z`, "child") },
  ]);
});

test.each([
  ["the live resource", GADGET, WIDGET, NEW],
  ["its old copy", WIDGET, GADGET, OLD],
])("when only %s is retyped, references stay with the live one", (_, liveType, oldType, expected) => {
  const resources = [
    { ...widget("web"), type: liveType },
    widget("user", { dependencies: [OLD] }),
    { ...widget("web"), type: oldType, delete: true },
  ];
  expect(followTypes(resources, new Set([OLD])).resources.slice(0, 2)).toMatchObject([
    { urn: expected },
    { dependencies: [expected] },
  ]);
});

test("a new type may not take another resource's URN", () => {
  const resources = [widget("web", { type: GADGET }), { ...widget("web"), type: GADGET }];
  expect(() => followTypes(resources, new Set([OLD]))).toThrow(`two resources the URN ${NEW}`);
});

test("dropping a resource drops its links, and its children pass to its parent", () => {
  const top = widget("top");
  const child = widget("child", { parent: OLD, deletedWith: OLD, dependencies: [OLD, top.urn] });
  expect(dropResources([top, widget("web", { parent: top.urn }), child], new Set([OLD]))).toEqual([
    top,
    widget("child", { parent: top.urn, dependencies: [top.urn] }),
  ]);
});

test.each([provider().urn, urn("pulumi:pulumi:Stack", "app-dev")])("%s cannot be dropped", (needed) => {
  expect(() => dropResources([provider(), widget("web")], new Set([needed]))).toThrow("other resources need it");
});
