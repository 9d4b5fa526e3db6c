import { join } from "node:path";
import { parse } from "yaml";
import * as z from "zod";
import { UpgradeError } from "../../core/errors.js";
import { isEmpty, type JsonObject, objectOr } from "../../core/json.js";
import type { StoredConfig } from "../../core/path/stored-config.js";
import { secretsAmong } from "../../core/state/environment-secrets.js";
import { writePrivate } from "../../system/files.js";
import { CommandError, type Environment } from "../../system/processes.js";
import type { Scratch } from "../../system/scratch-folder.js";
import type { PulumiCli } from "../cli.js";
import { StackStore } from "../stack-store.js";
import { onProjectsBackend, type ProjectOnBackend } from "./login.js";
import { ESC_SECTIONS, type EscExport, type EscSection, isExported, StackEnvironment } from "./stack-environment.js";

const valueSchema = z.object({ value: z.unknown().optional(), secret: z.boolean().default(false) });
const sectionSchema = z.object({
  value: z.record(z.string(), valueSchema).catch({}),
  secret: z.boolean().default(false),
});
const environmentSchema = z.object({
  value: z.object({ environmentVariables: sectionSchema.optional(), files: sectionSchema.optional() }).nullish(),
});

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
    this.pulumi.learnSecrets(exports.filter(({ secret }) => secret).map(({ value }) => value));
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

  /** Each environment is opened in the way that the CLI opens it for the stack, which decides the subject for OIDC. */
  async #exportsOf({ fullName, configText, storedConfig }: CloudStack): Promise<EscExport[]> {
    if (!fullName) return [];
    if (storedConfig?.kind === "managed") return this.#openByName(storedConfig.environment);
    const file = storedConfig ? fileThatImports(storedConfig.environment) : objectOr(parse(configText ?? ""));
    if (isEmpty(file.environment)) return [];
    const store = new StackStore(this.pulumi, { cwd: this.project.folder }, fullName);
    return new StackEnvironment(this.pulumi, store, this.scratch, file).exports();
  }

  async #openByName(fullName: string): Promise<EscExport[]> {
    const environment = await this.#readEnvironment(fullName);
    const exports: EscExport[] = [];
    for (const section of ESC_SECTIONS) {
      const content = environment.value?.[section];
      if (!content) continue;
      for (const [name, { value, secret }] of Object.entries(content.value)) {
        if (!isExported(value)) continue;
        exports.push({ section, name, value: String(value ?? ""), secret: secret || content.secret });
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
}

/** The CLI treats remote config as a config file that imports its environment, named without the organization. */
function fileThatImports(environment: string): JsonObject {
  return { environment: [environment.slice(environment.indexOf("/") + 1)] };
}

function textsInSection(exports: readonly EscExport[], section: EscSection): Map<string, string> {
  return new Map(exports.filter((each) => each.section === section).map(({ name, value }) => [name, value]));
}
