import { join } from "node:path";
import semver from "semver";
import { parse } from "yaml";
import * as z from "zod";
import { UpgradeError, usageError } from "../../core/errors.js";
import { isObject, type Json, type JsonObject, objectOr } from "../../core/json.js";
import type { StoredConfig } from "../../core/path/stored-config.js";
import { secretsAmong } from "../../core/state/environment-secrets.js";
import { parseStackName } from "../../core/state/stack-references.js";
import { writePrivate } from "../../system/files.js";
import { CommandError, type Environment } from "../../system/processes.js";
import type { Scratch } from "../../system/scratch-folder.js";
import type { PulumiCli } from "../cli.js";
import { copyOfConfig, StackStore } from "../stack-store.js";
import { onProjectsBackend, type ProjectOnBackend } from "./login.js";

/** From this release on, an environment's name has a project in it. */
const ESC_PROJECTS_CLI = "3.133.0";

const SECTIONS = ["environmentVariables", "files"] as const;

type SectionName = (typeof SECTIONS)[number];

const valueSchema = z.object({ value: z.unknown().optional(), secret: z.boolean().default(false) });
const sectionSchema = z.object({
  value: z.record(z.string(), valueSchema).catch({}),
  secret: z.boolean().default(false),
});
const environmentSchema = z.object({
  value: z.object({ environmentVariables: sectionSchema.optional(), files: sectionSchema.optional() }).nullish(),
});

/**
 * A variable that an environment exports. In `files`, the value is a file's content, and the variable gets its path.
 */
interface EscExport {
  section: SectionName;
  name: string;
  value: unknown;
}

/** An expression in a section. It has no name if it computes the whole section. */
interface EscExpression {
  name?: string;
  expression: Json;
}

interface CloudStack {
  fullName?: string;
  configText: string | undefined;
  storedConfig?: StoredConfig;
}

/** Gives Pulumi's commands what a stack's ESC environments export, and keeps their files in the scratch folder. */
export class Environments {
  readonly #opened = new Set<string | undefined>();

  constructor(
    private readonly pulumi: PulumiCli,
    private readonly project: ProjectOnBackend,
    private readonly scratch: Scratch,
  ) {}

  /** The variables that the CLI would set. They are opened anew each time, since credentials in them expire. */
  async open(stack: CloudStack): Promise<Environment> {
    const exports = await this.#exportsOf(stack);
    const variables = textsInSection(exports, "environmentVariables");
    this.pulumi.learnSecrets(secretsAmong(Object.fromEntries(variables)));
    for (const [name, content] of textsInSection(exports, "files")) {
      const path = join(await this.scratch.newFolder("esc"), "file");
      await writePrivate(path, content);
      variables.set(name, path);
    }
    this.#opened.add(stack.fullName);
    return Object.fromEntries(variables);
  }

  /**
   * Call this before a command on the real stack. There the CLI opens the environments itself, and a provider may print
   * their secrets, which must then be masked.
   */
  async learnSecrets(stack: CloudStack): Promise<void> {
    if (!this.#opened.has(stack.fullName)) await this.open(stack);
  }

  /** In the order in which ESC merges them, so a later export overrides an earlier one of the same name. */
  async #exportsOf({ fullName, configText, storedConfig }: CloudStack): Promise<EscExport[]> {
    if (!fullName) return [];
    if (storedConfig) return this.#openNamed(storedConfig.environment);
    const file = objectOr(parse(configText ?? ""));
    const exports: EscExport[] = [];
    for (const name of importsOf(file.environment)) {
      const qualifiedName = await this.#qualified(name, fullName);
      exports.push(...(await this.#openNamed(qualifiedName)));
    }
    return [...exports, ...(await this.#openInline(fullName, file))];
  }

  /** An import's name, as `pulumi env` takes it. */
  async #qualified(name: string, stack: string): Promise<string> {
    const knowsProjects = semver.gte(await this.pulumi.version(), ESC_PROJECTS_CLI);
    const local = name.replace(/^default\//, "");
    const hasProject = local.includes("/");
    if (hasProject && !knowsProjects) {
      throw usageError(`Opening the environment ${name} needs Pulumi CLI ${ESC_PROJECTS_CLI} or later.`);
    }
    const { organization } = parseStackName(stack);
    const needsProject = knowsProjects && !hasProject;
    return needsProject ? `${organization}/default/${local}` : `${organization}/${local}`;
  }

  async #openNamed(fullName: string): Promise<EscExport[]> {
    const environment = await this.#readEnvironment(fullName);
    const exports: EscExport[] = [];
    for (const section of SECTIONS) {
      const content = environment.value?.[section];
      if (!content) continue;
      for (const [name, { value, secret }] of Object.entries(content.value)) {
        if (secret || content.secret) this.pulumi.learnSecrets([String(value ?? "")]);
        exports.push({ section, name, value });
      }
    }
    return exports;
  }

  async #readEnvironment(fullName: string): Promise<z.output<typeof environmentSchema>> {
    const place = { cwd: this.project.folder, env: onProjectsBackend(this.pulumi, this.project) };
    const args = ["env", "open", "--format", "detailed", "--", fullName];
    try {
      return await this.pulumi.readJson(place, args, environmentSchema, `the environment ${fullName}`);
    } catch (error) {
      if (!(error instanceof CommandError)) throw error;
      throw new UpgradeError("command-failed", `Could not open the environment ${fullName}: ${error.complaint}`);
    }
  }

  /**
   * Opens the environment that is written inline in the stack's config file. `pulumi env` opens only environments that
   * have a name, so each expression becomes a config value in a copy of the file, and `pulumi config` has the service
   * compute it.
   */
  async #openInline(fullName: string, file: JsonObject): Promise<EscExport[]> {
    const declared = objectOr(file.environment);
    const values = objectOr(declared.values);
    const expressions = SECTIONS.flatMap((section) =>
      expressionsIn(values[section]).map((each, index) => ({ ...each, section, key: `esc-${section}:${index}` })),
    );
    if (expressions.length === 0) return [];

    const added = Object.fromEntries(expressions.map(({ key, expression }) => [key, expression]));
    const pulumiConfig = { ...objectOr(values.pulumiConfig), ...added };
    const text = JSON.stringify({
      ...file,
      environment: { ...declared, values: { ...values, pulumiConfig } },
    });
    const store = new StackStore(this.pulumi, { cwd: this.project.folder }, fullName);
    const computed = await store.readConfig(await copyOfConfig(this.scratch, "exports.yaml", text));
    return expressions.flatMap(({ section, name, key }) => {
      const { value, objectValue } = computed[key] ?? {};
      const entries = name === undefined ? objectOr(objectValue) : { [name]: objectValue ?? value };
      return Object.entries(entries).map(([name, value]) => ({ section, name, value }));
    });
  }
}

/** Name to value. Lists and objects are left out, as Pulumi leaves them out. */
function textsInSection(exports: readonly EscExport[], sectionName: SectionName): Map<string, string> {
  const texts = new Map<string, string>();
  for (const { section, name, value } of exports) {
    const isScalar = !isObject(value) && !Array.isArray(value);
    if (section === sectionName && isScalar) texts.set(name, String(value ?? ""));
  }
  return texts;
}

/** A section is a map of expressions, or one expression that gives a map. */
function expressionsIn(section: Json | undefined): EscExpression[] {
  if (section === undefined || section === null) return [];
  if (!isObject(section) || Object.keys(section).some((key) => key.startsWith("fn::"))) {
    return [{ expression: section }];
  }
  return Object.entries(section).map(([name, expression]) => ({ name, expression: expression ?? "" }));
}

/** An import is a name, or `{ name: { merge } }`. One that is not merged exports nothing. */
function importsOf(declared: Json | undefined): string[] {
  const imports = isObject(declared) ? declared.imports : declared;
  if (!Array.isArray(imports)) return [];
  return imports.flatMap((entry) => {
    if (!isObject(entry)) return [String(entry)];
    return Object.keys(entry).filter((name) => objectOr(entry[name]).merge !== false);
  });
}
