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

const value = z.object({ value: z.unknown().optional(), secret: z.boolean().default(false) });
const section = z.object({ value: z.record(z.string(), value).catch({}), secret: z.boolean().default(false) });
const environment = z.object({
  value: z.object({ environmentVariables: section.optional(), files: section.optional() }).nullish(),
});

/** A variable's value, or the content of the file that it is to name. */
interface Exported {
  section: (typeof SECTIONS)[number];
  name: string;
  value: unknown;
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
    // Pulumi passes over lists and objects too.
    const all = (await this.#exportsOf(stack)).filter(({ value }) => !isObject(value) && !Array.isArray(value));
    const textsOf = (wanted: Exported["section"]): Map<string, string> =>
      new Map(all.filter(({ section }) => section === wanted).map(({ name, value }) => [name, String(value ?? "")]));
    const [variables, files] = [textsOf("environmentVariables"), textsOf("files")];
    for (const [name, content] of files) {
      const path = join(await this.scratch.newFolder("esc"), "file");
      await writePrivate(path, content);
      variables.set(name, path);
    }
    this.pulumi.processes.redactor.learn(secretsAmong(Object.fromEntries(textsOf("environmentVariables"))));
    this.#opened.add(stack.fullName);
    return Object.fromEntries(variables);
  }

  /** For a command on the real stack, where the CLI opens the environments and a provider may print what they hold. */
  async learnSecrets(stack: CloudStack): Promise<void> {
    if (!this.#opened.has(stack.fullName)) await this.open(stack);
  }

  /** Later ones win, as in ESC. */
  async #exportsOf({ fullName, configText, storedConfig }: CloudStack): Promise<Exported[]> {
    if (!fullName) return [];
    if (storedConfig) return this.#openNamed(storedConfig.environment);
    const file = objectOr(parse(configText ?? ""));
    const all: Exported[] = [];
    for (const name of importsOf(file.environment))
      all.push(...(await this.#openNamed(await this.#qualified(name, fullName))));
    return [...all, ...(await this.#openInline(fullName, file))];
  }

  /** An import's name, as `pulumi env` takes it. */
  async #qualified(name: string, stack: string): Promise<string> {
    const knowsProjects = semver.gte(await this.pulumi.version(), ESC_PROJECTS_CLI);
    const local = name.replace(/^default\//, "");
    const hasProject = local.includes("/");
    if (hasProject && !knowsProjects)
      throw usageError(`Opening the environment ${name} needs Pulumi CLI ${ESC_PROJECTS_CLI} or later.`);
    return `${parseStackName(stack).organization}/${knowsProjects && !hasProject ? "default/" : ""}${local}`;
  }

  async #openNamed(fullName: string): Promise<Exported[]> {
    const { pulumi, project } = this;
    const env = onProjectsBackend(pulumi, project);
    const args = ["env", "open", "--format", "detailed", "--", fullName];
    const opened = await pulumi
      .readJson({ cwd: project.folder, env }, args, environment, `the environment ${fullName}`)
      .catch((error) => {
        if (!(error instanceof CommandError)) throw error;
        throw new UpgradeError("command-failed", `Could not open the environment ${fullName}: ${error.complaint}`);
      });
    return SECTIONS.flatMap((section) => {
      const { value: entries = {}, secret: isAllSecret } = opened.value?.[section] ?? {};
      return Object.entries(entries).map(([name, { value, secret }]) => {
        if (secret || isAllSecret) pulumi.processes.redactor.learn([String(value ?? "")]);
        return { section, name, value };
      });
    });
  }

  /**
   * What the stack's own file exports. `pulumi env` opens only environments that have a name, so each expression is made
   * a config value in a copy of the file, and `pulumi config` has the service compute it.
   */
  async #openInline(fullName: string, file: JsonObject): Promise<Exported[]> {
    const declared = objectOr(file.environment);
    const values = objectOr(declared.values);
    const wanted = SECTIONS.flatMap((section) =>
      expressionsIn(values[section]).map((each, index) => ({ ...each, section, key: `esc-${section}:${index}` })),
    );
    if (wanted.length === 0) return [];

    const added = Object.fromEntries(wanted.map(({ key, expression }) => [key, expression]));
    const pulumiConfig = { ...objectOr(values.pulumiConfig), ...added };
    const text = JSON.stringify({
      ...file,
      environment: { ...declared, values: { ...values, pulumiConfig } },
    });
    const store = new StackStore(this.pulumi, { cwd: this.project.folder }, fullName);
    const computed = await store.readConfig(await copyOfConfig(this.scratch, "exports.yaml", text));
    return wanted.flatMap(({ section, name, key }) => {
      const { value, objectValue } = computed[key] ?? {};
      const entries = name === undefined ? objectOr(objectValue) : { [name]: objectValue ?? value };
      return Object.entries(entries).map(([name, value]) => ({ section, name, value }));
    });
  }
}

/** A section is a map of expressions, or one expression that gives a map. */
function expressionsIn(section: Json | undefined): { name?: string; expression: Json }[] {
  if (section === undefined || section === null) return [];
  if (!isObject(section) || Object.keys(section).some((key) => key.startsWith("fn::")))
    return [{ expression: section }];
  return Object.entries(section).map(([name, expression]) => ({ name, expression: expression ?? "" }));
}

/** An import is a name, or `{ name: { merge } }`. One that is not merged exports nothing. */
function importsOf(declared: Json | undefined): string[] {
  const imports = isObject(declared) ? declared.imports : declared;
  return (Array.isArray(imports) ? imports : []).flatMap((entry) =>
    isObject(entry) ? Object.keys(entry).filter((name) => objectOr(entry[name]).merge !== false) : [String(entry)],
  );
}
