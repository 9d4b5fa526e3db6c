import { describe, expect, test } from "vitest";
import { PROVIDER, patchAll, patchOne, provider, urn, WIDGET, widget } from "./fixtures.js";

const GADGET = "acme:index:Gadget";

test.each([
  ['{"timeouts":1,"schema_version":"1"}', 2, '{"timeouts":1,"schema_version":"2"}'],
  ['{"timeouts":1,"schema_version":"1"}', null, '{"timeouts":1}'],
  [undefined, 500, '{"schema_version":"500"}'],
  [undefined, null, undefined],
])("setSchemaVersion takes %s to %s", (__meta, to, expected) => {
  const outputs = __meta ? { __meta } : {};
  expect(patchOne({ outputs }, { setSchemaVersion: { to } }).resource.outputs.__meta).toBe(expected);
});

test("rewriteId changes the id and only the copies that it names", () => {
  const copies = [
    { path: "id", in: "outputs" },
    { path: "owners[*]", types: [GADGET] },
  ];
  const { resources } = patchAll(
    [
      provider(),
      widget("web", { outputs: { id: "web", objectId: "web" } }),
      widget("user", { type: GADGET, inputs: { owners: ["web", "other"], note: "web" } }),
    ],
    { rewriteId: { pattern: "^(\\w+)$", with: "/widgets/$1", copies } },
  );

  expect(resources.slice(1)).toMatchObject([
    { id: "/widgets/web", outputs: { id: "/widgets/web", objectId: "web" } },
    { id: "user", inputs: { owners: ["/widgets/web", "other"], note: "web" } },
  ]);
});

describe("renameType", () => {
  test("changes the URN, the children's URNs and every reference", () => {
    const links = (web: string, child: string) => ({
      dependencies: [web, child],
      propertyDependencies: { target: [web] },
      deletedWith: web,
      inputs: { target: { "4dabf18193072939515e22adb298388d": "5cf8f73096256a8f31e491e813e4eb8e", urn: web } },
    });
    const [web, child] = [urn(WIDGET, "web"), urn(`${WIDGET}$acme:index:Part`, "child")];
    const [newWeb, newChild] = [urn(GADGET, "web"), urn(`${GADGET}$acme:index:Part`, "child")];

    const { resources, renames } = patchAll(
      [
        provider(),
        widget("web"),
        widget("child", { type: "acme:index:Part", urn: child, parent: web }),
        widget("user", { type: "acme:index:User", ...links(web, child) }),
      ],
      { renameType: { to: GADGET } },
    );

    expect(resources.slice(1)).toMatchObject([
      { urn: newWeb, type: GADGET },
      { urn: newChild, parent: newWeb },
      links(newWeb, newChild),
    ]);
    expect(Object.fromEntries(renames)).toEqual({ [web]: newWeb, [child]: newChild });
  });

  test("carries the wildcard over", () => {
    const operation = { renameType: { from: "acme:index:*", to: "acme:parts:*" } };
    expect(patchOne({}, operation, { types: ["acme:*"] }).resource.type).toBe("acme:parts:Widget");
  });

  test("refuses to give two resources one URN", () => {
    const resources = [provider(), widget("web"), widget("web", { type: GADGET })];
    expect(() => patchAll(resources, { renameType: { to: GADGET } })).toThrow("two resources the URN");
  });
});

describe("forget", () => {
  test("drops the resource and its links, passes its children up, and says so", () => {
    const root = { urn: urn("pulumi:pulumi:Stack", "app-dev"), type: "pulumi:pulumi:Stack" };
    const web = widget("web", { parent: root.urn });
    const child = widget("child", { type: GADGET, parent: web.urn, dependencies: [web.urn], deletedWith: web.urn });

    const { resources, notices } = patchAll([root, provider(), web, child], { forget: {} });

    expect(resources).toEqual([
      root,
      provider(),
      widget("child", { type: GADGET, parent: root.urn, dependencies: [] }),
    ]);
    expect(notices).toMatchObject([{ kind: "discarded", urn: web.urn }]);
  });

  test("refuses a provider that is in use", () => {
    expect(() => patchAll([provider(), widget("web")], { forget: {} }, { types: [PROVIDER] })).toThrow(
      "cannot be forgotten",
    );
  });
});

test("retargetProvider moves the provider's version, its default name and the references to it", () => {
  const { resources, applied } = patchAll([provider(), widget("web")], { retargetProvider: { version: "1.5.0" } });

  expect(resources).toEqual([provider("1.5.0"), widget("web", {}, provider("1.5.0"))]);
  expect(applied[0].edits).toEqual([{ path: "provider.version", before: "1.0.0", after: "1.5.0" }]);
});
