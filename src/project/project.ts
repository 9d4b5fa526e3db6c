import { realpath } from "node:fs/promises";
import { dirname, extname, join, resolve } from "node:path";
import { type Document, parseDocument } from "yaml";
import * as z from "zod";
import { UpgradeError, usageError } from "../core/errors.js";
import { parseYamlFile } from "../core/rules/yaml-file.js";
import { parseStackName } from "../core/state/stack-references.js";
import { firstExisting, MAX_YAML_BYTES, readInput, unlessMissing } from "../system/files.js";
import { EXTENSIONS, findProjectFile } from "./project-file.js";
import { editFile } from "./text-edit.js";

const runtime = z.object({ name: z.string(), options: z.record(z.string(), z.unknown()).nullish() });

/** Only what an upgrade reads; Pulumi validates the rest. */
const settings = z.object({
  name: z.string(),
  runtime: z.preprocess((given) => (typeof given === "string" ? { name: given } : given), runtime),
  main: z.string().nullish(),
  stackConfigDir: z.string().nullish(),
  backend: z.object({ url: z.string().nullish() }).nullish(),
  config: z.unknown().optional(),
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
  const [given] = parseYamlFile(await readInput(file, MAX_YAML_BYTES), file, settings);
  if (!given) throw new UpgradeError("bad-input", `${file}: the file is empty`);
  const folder = dirname(file);
  // `main` names a folder or a file, and only a folder can be entered.
  const main = resolve(folder, given.main ?? ".");
  const programFolder =
    (await unlessMissing(realpath(`${main}/`))) ?? (await unlessMissing(realpath(dirname(main)))) ?? folder;
  return { ...given, file, folder, programFolder };
}

export function configFolderOf({ folder, stackConfigDir, config }: Project): string {
  return resolve(folder, stackConfigDir ?? (typeof config === "string" ? config : "."));
}

/** Where Pulumi looks for a stack's config. The file need not exist. */
export async function configFileOf(project: Project, stack: string): Promise<string> {
  const base = join(configFolderOf(project), `Pulumi.${parseStackName(stack).stack}`);
  const usual = base + extname(project.file);
  return (await firstExisting([usual, ...EXTENSIONS.map((extension) => base + extension)])) ?? usual;
}

/** A path that the project runs in place of every version of a plugin. */
export function localPlugin(project: Project, name: string): string | undefined {
  const declared = project.packages?.[name];
  const source = typeof declared === "string" ? declared : (declared as { source?: unknown } | undefined)?.source;
  if (typeof source === "string" && /^[./]/.test(source)) return source;
  return project.plugins?.providers?.find((plugin) => plugin.name === name)?.path;
}

/** Prints the project file anew, so it is for copies only. */
export function changeSettings(file: string, change: (settings: Document) => void): Promise<void> {
  return editFile(file, (text) => {
    const document = parseDocument(text);
    change(document);
    return file.endsWith(".json") ? JSON.stringify(document) : document.toString();
  });
}
