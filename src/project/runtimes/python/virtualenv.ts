import { existsSync } from "node:fs";
import { readdir } from "node:fs/promises";
import { join, resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import * as z from "zod";
import { distinctBy } from "../../../core/collections.js";
import { parseJson } from "../../../core/json.js";
import { exists, isWithin } from "../../../system/files.js";
import { CommandError } from "../../../system/processes.js";
import type { Project } from "../../project.js";
import type { Checkout } from "../interface.js";
import { parseRequirement } from "./manifest.js";
import { normalName } from "./versions.js";
import { toolchainOf } from "./workspace.js";

/**
 * A script that prints where the interpreter keeps packages, and which packages it sees. It first drops the working
 * folder from the search path, so that the program's own modules cannot shadow its imports.
 */
const INSPECT = `
import sys
sys.path = [path for path in sys.path if path]
import importlib.metadata, json, site, sysconfig

def describe(package):
    name = package.metadata["Name"]
    plugin = package.locate_file(name.lower().replace("-", "_") + "/pulumi-plugin.json")
    return {
        "name": name,
        "version": package.version,
        "isFromIndex": package.read_text("direct_url.json") is None,
        "requires": [each for each in package.requires or [] if "extra ==" not in each],
        "plugin": plugin.read_text() if plugin.is_file() else "",
    }

print(json.dumps({
    "isVirtual": sys.prefix != sys.base_prefix,
    "prefix": sys.prefix,
    "seesSystem": sys.base_prefix in site.PREFIXES,
    "sitePackages": sysconfig.get_path("purelib"),
    "searchPath": sys.path + [site.getusersitepackages()],
    "packages": [describe(each) for each in importlib.metadata.distributions() if each.metadata["Name"]],
}))
`;

const named = z.object({ name: z.string().optional() });
const plugin = named.extend({ resource: z.boolean().optional(), parameterization: named.optional() });
const distribution = z.object({
  name: z.string().transform(normalName),
  version: z.string(),
  isFromIndex: z.boolean(),
  requires: z.array(z.string()).transform(packageNamesIn),
  plugin: z.string().transform((text) => plugin.safeParse(parseJson(text)).data),
});
const inspection = z.object({
  isVirtual: z.boolean(),
  prefix: z.string(),
  seesSystem: z.boolean(),
  sitePackages: z.string(),
  searchPath: z.array(z.string()),
  packages: z.array(distribution),
});

/** An installed package. */
export type Distribution = z.output<typeof distribution>;
export type Inspection = z.output<typeof inspection>;

function packageNamesIn(requirements: string[]): string[] {
  return requirements.flatMap((text) => parseRequirement(text, 0)?.name ?? []);
}

export const pythonIn = (virtualenv: string): string => join(virtualenv, "bin", "python");

/** The interpreter that Pulumi uses where there is no virtualenv. */
export const ambientPython = ({ processes }: Checkout): string => processes.env.PULUMI_PYTHON_CMD || "python3";

/** The virtualenv that the project's files name or imply. A copy has one inside itself, whatever they say. */
export function declaredVirtualenv(checkout: Checkout): string | undefined {
  const { project, workspaceRoot, copyRoot } = checkout;
  const toolchain = toolchainOf(checkout);
  const usual = join(workspaceRoot, ".venv");
  const fromOption = virtualenvOption(project);
  if (copyRoot) return fromOption && isWithin(workspaceRoot, fromOption) ? fromOption : usual;
  if (fromOption) return fromOption;
  if (toolchain === "uv") return usual;
  if (toolchain === "poetry" && existsSync(usual)) return usual;
  return undefined;
}

/** The runtime's `virtualenv` option as an absolute path. Pulumi ignores it if the `toolchain` option is Poetry. */
function virtualenvOption({ folder, runtime }: Project): string | undefined {
  const option = runtime.options?.virtualenv;
  if (typeof option !== "string" || option === "" || runtime.options?.toolchain === "poetry") return undefined;
  return resolve(folder, option);
}

/** The interpreter that runs the program, or `undefined` if its virtualenv is yet to be made. */
export async function interpreterOf(checkout: Checkout): Promise<string | undefined> {
  const declared = declaredVirtualenv(checkout);
  if (!declared && toolchainOf(checkout) === "pip") return ambientPython(checkout);
  const virtualenv = declared ?? (await poetryVirtualenv(checkout));
  if (!virtualenv) return undefined;
  const python = pythonIn(virtualenv);
  return (await exists(python)) ? python : undefined;
}

/** Poetry's answers are cached, because each takes a second, and an environment that it has made stays where it is. */
const poetryVirtualenvs = new WeakMap<Checkout, string>();

async function poetryVirtualenv(checkout: Checkout): Promise<string | undefined> {
  if (poetryVirtualenvs.has(checkout)) return poetryVirtualenvs.get(checkout);
  try {
    const command = { file: "poetry", args: ["env", "info", "--path"], cwd: checkout.manifestFolder };
    const { stdout } = await checkout.processes.run(command);
    const virtualenv = stdout.trim();
    poetryVirtualenvs.set(checkout, virtualenv);
    return virtualenv;
  } catch (error) {
    if (error instanceof CommandError) return undefined;
    throw error;
  }
}

/** The latest inspection of each checkout, and what its interpreter's folders held then. */
const inspections = new WeakMap<Checkout, { python: string; found: Inspection; contents: string[][] }>();

/**
 * A run asks this dozens of times, so the interpreter is started only if a package has come or gone. That shows in the
 * folders' listings, because each package has a folder that is named after its version.
 */
export async function inspect(checkout: Checkout, python: string): Promise<Inspection> {
  const contentsOf = ({ searchPath }: Inspection): Promise<string[][]> =>
    Promise.all(searchPath.map((folder) => readdir(folder).catch(() => [])));
  const latest = inspections.get(checkout);
  if (latest?.python === python && isDeepStrictEqual(await contentsOf(latest.found), latest.contents))
    return latest.found;

  const found = await askInterpreter(checkout, python);
  inspections.set(checkout, { python, found, contents: await contentsOf(found) });
  return found;
}

async function askInterpreter({ processes, manifestFolder }: Checkout, python: string): Promise<Inspection> {
  const { stdout } = await processes.run({ file: python, args: ["-B", "-"], input: INSPECT, cwd: manifestFolder });
  const lastLine = stdout.trim().split("\n").at(-1) ?? "";
  const found = inspection.parse(parseJson(lastLine));
  // Of two packages with one name, Python imports the first, and `distinctBy` keeps the last.
  return { ...found, packages: distinctBy(found.packages.toReversed(), ({ name }) => name) };
}
