// What the `rewrite` command says of a program besides its edits, for the SDKs of small-sdks.ts.
import { describe, expect, test } from "vitest";
import { condition } from "../../../src/core/rules/operations.js";
import { smallRewriter } from "./small-sdks.js";

const rewrite = smallRewriter();
const TYPESCRIPT = 'import * as acme from "@pulumi/acme";\n';
const PYTHON = "import pulumi_acme as acme\n";

/** The lines that end in `!` are those that are expected. */
async function linesIn(remark, path, marked, more = {}) {
  const result = await rewrite(path, marked.replace(/ !$/gm, ""), { stackConfigs: [], ...more });
  const expected = marked.split("\n").flatMap((line, index) => (line.endsWith(" !") ? [index + 1] : []));
  return { found: result[remark].map(({ line }) => line), expected };
}

describe("an advisory with a condition is shown where the source may pass it", () => {
  test.each([
    [
      "Machine",
      { path: "size", is: "omitted" },
      "index.ts",
      `${TYPESCRIPT}declare const maybe: string | undefined, args: acme.MachineArgs;
const large = { size: "Large_V2" };
new acme.Machine("a", {}); !
new acme.Machine("b", { size: "Small" });
new acme.Machine("c", { ...large });
new acme.Machine("d", { size: maybe }); !
new acme.Machine("e", args); !
new acme.Machine("f", {}); // upgrade-stack-checked
new acme.Script("g", { account: "a" });`,
    ],
    [
      "Machine",
      { path: "label", equals: "old" },
      "__main__.py",
      `${PYTHON}acme.Machine("a", label="old") !
acme.Machine("b", label="new")
acme.Machine("c", label="old" if is_old else "new") !
acme.Machine("d", label=choose()) !
acme.Machine("e")`,
    ],
    [
      "Pool",
      { path: "label", in: "outputs", is: "filled" },
      "__main__.py",
      `${PYTHON}acme.Pool("a", label="only the state has outputs")`,
    ],
    [
      "Task",
      { path: "containers.*.image", matches: ":latest$" },
      "Pulumi.yaml",
      `resources:
  a: { type: "acme:Task", properties: { containers: { web: { name: web, image: "web:latest" } } } } !
  b: { type: "acme:Task", properties: { containers: { web: { name: web, image: "web:1" } } } }`,
    ],
    ["Disk", { path: "kind", is: "omitted" }, "__main__.py", `${PYTHON}acme.Disk.get("it is only looked up", "d-1")`],
    ["Job", { path: "vpc", equals: true }, "__main__.py", `${PYTHON}acme.Job("it gets an edit", vpc=True)`],
    ["Addon", { path: "strategy", is: "omitted" }, "__main__.py", `${PYTHON}acme.Addon("it gets a value", token="t")`],
  ])("%s %j in %s", async (type, when, path, marked) => {
    const advisories = [{ types: [`acme:index:${type}`], reason: "Mind this.", when: [condition.parse(when)] }];
    const { found, expected } = await linesIn("advised", path, marked, { advisories });
    expect(found).toEqual(expected);
  });
});

test.each([
  [
    "index.ts",
    `${TYPESCRIPT}export const sdk = () => acme; !
export const holder = { sdk: acme.config }; !
export const project = (name: "project") => acme.config[name]; !
export const names = Object.keys(acme); !
export const make = (type: string) => new (acme as any)[type]("a", {}); !
const { config } = acme;
type Sdk = typeof acme;
console.log(acme.config.project, config.project);`,
  ],
  [
    "__main__.py",
    `${PYTHON}def sdk(): return acme !
register(module=acme.config) !
holder.sdk = acme !
made = getattr(acme, "Di" + "sk") !
config = acme.config
print(acme.config.project, config.project, acme.__version__)`,
  ],
])("a module that is used as a value is named, in %s", async (path, marked) => {
  const { found, expected } = await linesIn("modulesAsValues", path, marked);
  expect(found).toEqual(expected);
});
