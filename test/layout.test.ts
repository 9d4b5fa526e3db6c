import { readdirSync, readFileSync } from "node:fs";
import { join, posix } from "node:path";
import { fileURLToPath } from "node:url";
import ts from "typescript";
import { expect, test } from "vitest";
import { groupBy } from "../src/core/collections.js";
import { components } from "../src/fleet/agenda/order.js";

const SOURCE = fileURLToPath(new URL("../src", import.meta.url));

/** A layer may import those after it. */
const LAYERS = [
  ...["cli/", "index.ts", "report/", "fleet/", "actions/", "proposal/"],
  ...["describe-upgrade.ts", "commit/", "rehearse/", "prepare/"].map((part) => `upgrade/${part}`),
  ...["rewrite/", "runs/", "project/", "pulumi/", "catalogue/", "system/"],
  ...["repair/", "advice/", "rewrite/", "gate/", "path/", "patch/", "rules/", "state/"].map(
    (folder) => `core/${folder}`,
  ),
  ...["commands.ts", "options.ts", "events.ts", "report.ts", "collections.ts", "text.ts", "json.ts", "errors.ts"].map(
    (file) => `core/${file}`,
  ),
];

const PURE_PACKAGES = ["diff", "jsonc-parser", "node:crypto", "node:util", "semver", "yaml", "zod"];

const IMPORT = /^(?:import|export) (type )?(?:[^;"]*? from )?"([^"]+)"|\b(?:import|require)\(\s*"([^"]+)"/gm;

const files = readdirSync(SOURCE, { recursive: true })
  .filter((name) => name.endsWith(".ts"))
  .map((name) => ({ file: name.replaceAll("\\", "/"), text: readFileSync(join(SOURCE, name), "utf8") }));

const imports = files.flatMap(({ file, text }) =>
  [...text.matchAll(IMPORT)].map(([, typeOnly, declared, loaded]) => {
    const name = declared ?? loaded;
    const local = name.startsWith(".") && posix.join(posix.dirname(file), name).replace(/\.js$/, ".ts");
    return { file, name, local, typeOnly: Boolean(typeOnly) };
  }),
);

const layerOf = (file) => LAYERS.findIndex((layer) => file.startsWith(layer));
const described = (found) => found.map(({ file, name }) => `${file} imports ${name}`);
const withoutRuntime = (file) => file.replace(/^project\/runtimes\/\w+\//, "runtimes/*/");
const foldersUsing = (isMeant) => [...new Set(imports.filter(isMeant).map(({ file }) => file.split("/")[0]))];

function typeNamesIn(file, text) {
  const names = [];
  const visit = (node) => {
    const isType = ts.isTypeAliasDeclaration(node) || ts.isInterfaceDeclaration(node) || ts.isClassDeclaration(node);
    if (isType && node.name) names.push(node.name.text);
    ts.forEachChild(node, visit);
  };
  visit(ts.createSourceFile(file, text, ts.ScriptTarget.Latest));
  return names;
}

test("every file belongs to a layer", () => {
  expect(files.map(({ file }) => file).filter((file) => layerOf(file) < 0)).toEqual([]);
});

test("imports point down the layers", () => {
  const local = imports.filter((each) => each.local);
  expect(local.length).toBeGreaterThan(files.length);
  expect(described(local.filter(({ file, local }) => layerOf(local) < layerOf(file)))).toEqual([]);
});

test("the core does no I/O, and reads no clock, chance or environment", () => {
  const packages = imports.filter(({ file, local }) => file.startsWith("core/") && !local);
  const impure = /\b(process\.\w|console\.\w|fetch\(|setTimeout\(|Date\.now|new Date\(\)|Math\.random|random[BU])/;
  const core = files.filter(({ file }) => file.startsWith("core/"));

  expect(described(packages.filter(({ name }) => !PURE_PACKAGES.includes(name)))).toEqual([]);
  expect(core.filter(({ text }) => impure.test(text)).map(({ file }) => file)).toEqual([]);
});

test("only the command line knows yargs", () => {
  expect(foldersUsing(({ name }) => name.startsWith("yargs"))).toEqual(["cli"]);
});

test("Temporal is loaded through one file, and only on demand", () => {
  const outside = imports.filter(({ file }) => !file.startsWith("fleet/temporal/"));
  const isTemporal = ({ name, local }) =>
    local ? /^fleet\/temporal\/(?!load)/.test(local) : /^@temporalio/.test(name);

  expect(described(outside.filter(isTemporal))).toEqual([]);
  expect(files.find(({ file }) => file === "fleet/temporal/load.ts").text).not.toMatch(
    /^import .*"(\.\/|@temporalio)/m,
  );
});

test("only one file loads the Pulumi SDK", () => {
  const loading = imports.filter(({ name, typeOnly }) => name.startsWith("@pulumi/") && !typeOnly);
  expect([...new Set(loading.map(({ file }) => file))]).toEqual(["pulumi/automation.ts"]);
});

test("no two files share a name, unless each does the same job for its own runtime", () => {
  const names = files.map(({ file }) => withoutRuntime(file));
  const distinct = [...new Set(names)];
  const namesakes = (file) => distinct.filter((other) => posix.basename(other) === posix.basename(file));

  expect(distinct.filter((file) => namesakes(file).length > 1)).toEqual([]);
});

test("no two types, interfaces or classes share a name, unless each has the same role for its own runtime", () => {
  const declarations = files.flatMap(({ file, text }) => typeNamesIn(file, text).map((name) => ({ name, file })));
  const namesakes = groupBy(declarations, ({ name }) => name);
  const clashes = namesakes.filter((group) => new Set(group.map(({ file }) => withoutRuntime(file))).size > 1);

  expect(declarations.length).toBeGreaterThan(files.length);
  expect(clashes.map((group) => `${group[0].name}: ${group.map(({ file }) => file).join(", ")}`)).toEqual([]);
});

test("no files import each other in a circle, even for types", () => {
  const names = files.map(({ file }) => file);
  const importedBy = (name) => imports.flatMap(({ file, local }) => (file === name && local ? [local] : []));

  expect(components(names, importedBy).filter(({ length }) => length > 1)).toEqual([]);
});
