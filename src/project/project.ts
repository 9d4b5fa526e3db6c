import { realpath } from "node:fs/promises";
import { dirname, extname, join, resolve } from "node:path";
import { type Document, parseDocument } from "yaml";
import * as z from "zod";
import { UpgradeError, usageError } from "../core/errors.js";
import { dig } from "../core/json.js";
import { parseYamlFile } from "../core/rules/yaml-file.js";
import { parseStackName } from "../core/state/stack-references.js";
import { firstExisting, MAX_YAML_BYTES, readInput, unlessMissing } from "../system/files.js";
import { EXTENSIONS, findProjectFile } from "./project-file.js";
import { editFile } from "./text-edit.js";

const runtime = z.object({ name: z.string(), options: z.record(z.string(), z.unknown()).nullish() });

/** The settings in Pulumi.yaml that an upgrade reads. Pulumi validates the rest. */
const settings = z.object({
  name: z.string(),
  runtime: z.preprocess((given) => (typeof given === "string" ? { name: given } : given), runtime),
  main: z.string().nullish(),
  stackConfigDir: z.string().nullish(),
  backend: z.object({ url: z.string().nullish() }).nullish(),
  config: z.unknown().optional(),
  options: z.object({ refresh: z.string().nullish() }).nullish(),
  packages: z.record(z.string(), z.unknown()).nullish(),
  plugins: z.object({ providers: z.array(z.object({ name: z.string(), path: z.string() })).nullish() }).nullish(),
});

export interface Project extends z.output<typeof settings> {
  /** Pulumi.yaml, or its .yml or .json form. */
  file: string;
  folder: string;
  /** Where the program and its providers run. */
  programFolder: string;
}

export async function findProject(start: string): Promise<Project> {
  const real = await unlessMissing(realpath(start));
  if (!real) throw usageError(`${start}: no such folder`);
  const file = await findProjectFile(real);
  if (file) return readProject(file);
  throw usageError(
    `There is no Pulumi.yaml in ${real} or above it.`,
    "Run in a Pulumi project, or name one with --cwd.",
  );
}

export async function readProject(file: string): Promise<Project> {
  const text = await readInput(file, MAX_YAML_BYTES);
  const [declared] = parseYamlFile(text, file, settings);
  if (!declared) throw new UpgradeError("bad-input", `${file}: the file is empty`);
  const folder = dirname(file);
  const programFolder = await folderOfMain(resolve(folder, declared.main ?? "."));
  return { ...declared, file, folder, programFolder: programFolder ?? folder };
}

/** The setting `main` names either the program's folder or a file in it. */
async function folderOfMain(main: string): Promise<string | undefined> {
  // With a slash at its end, the path of a file does not resolve.
  const asFolder = await unlessMissing(realpath(`${main}/`));
  return asFolder ?? unlessMissing(realpath(dirname(main)));
}

export function configFolderOf({ folder, stackConfigDir, config }: Project): string {
  // Pulumi also takes a string under `config` for this folder.
  const fromConfig = typeof config === "string" ? config : undefined;
  return resolve(folder, stackConfigDir ?? fromConfig ?? ".");
}

/** Where Pulumi looks for a stack's config. The file need not exist. */
export async function configFileOf(project: Project, stack: string): Promise<string> {
  const base = join(configFolderOf(project), `Pulumi.${parseStackName(stack).stack}`);
  const usual = base + extname(project.file);
  const alternatives = EXTENSIONS.map((extension) => base + extension);
  return (await firstExisting([usual, ...alternatives])) ?? usual;
}

/** The path from which the project runs a plugin, whatever version is asked for, if it names one. */
export function localPlugin(project: Project, name: string): string | undefined {
  const declared = project.packages?.[name];
  const source = typeof declared === "string" ? declared : dig(declared, "source");
  if (typeof source === "string" && /^[./]/.test(source)) return source;
  return project.plugins?.providers?.find((plugin) => plugin.name === name)?.path;
}

/** Edits a project file. It is for copies only, because the file is printed anew and loses its layout. */
export function changeSettings(file: string, change: (settings: Document) => void): Promise<void> {
  return editFile(file, (text) => {
    const document = parseDocument(text);
    change(document);
    return file.endsWith(".json") ? JSON.stringify(document) : document.toString();
  });
}
