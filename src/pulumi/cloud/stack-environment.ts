// Pulumi opens a stack's `environment` as one environment without a name, whose imports are the named ones. A login by
// OIDC presents `<yaml>` as the name in its subject then, and a cloud's role may trust no other. `pulumi env open` would
// present the import's own name. So the exports become config values in a copy of the stack's config file, and
// `pulumi config` opens the environment as `pulumi preview` does.
import { UpgradeError } from "../../core/errors.js";
import { isObject, type Json, type JsonObject, objectOr, parseJson } from "../../core/json.js";
import type { StackConfig } from "../../core/state/credentials.js";
import type { Scratch } from "../../system/scratch-folder.js";
import type { PulumiCli } from "../cli.js";
import { copyOfConfig, type StackStore } from "../stack-store.js";

export const ESC_SECTIONS = ["environmentVariables", "files"] as const;

export type EscSection = (typeof ESC_SECTIONS)[number];

/**
 * A variable that an environment exports. In `files`, the value is a file's content, and the variable gets its path.
 */
export interface EscExport {
  section: EscSection;
  name: string;
  value: string;
  secret: boolean;
}

/** A key that has a value even when the environment cannot be opened. */
const PLAIN_KEY = "esc-exports:plain";

/** The `environment` of a stack's config file. */
export class StackEnvironment {
  /** `file` is the parsed config file. */
  constructor(
    private readonly pulumi: PulumiCli,
    private readonly store: StackStore,
    private readonly scratch: Scratch,
    private readonly file: JsonObject,
  ) {}

  /**
   * Opens the environment twice, because the CLI says only whether a whole config value is secret. The sections give the
   * names, and then each name is asked for by itself. Otherwise a region would be masked along with the keys beside it.
   */
  async exports(): Promise<EscExport[]> {
    const sections = await this.#compute(ESC_SECTIONS.map((section) => ({ "fn::toJSON": `\${${section}}` })));
    const places = ESC_SECTIONS.flatMap((section, index) => {
      const entries = Object.entries(objectOr(parseJson(sections[index]?.value ?? "")));
      return entries.filter(([, value]) => isExported(value)).map(([name]) => ({ section, name }));
    });
    if (places.length === 0) return [];

    const references = places.map(({ section, name }) => `\${${section}[${JSON.stringify(name)}]}`);
    const values = await this.#compute(references.map((reference) => ({ "fn::toString": reference })));
    const exports = places.map((place, index) => ({ ...place, value: "", secret: false, ...values[index] }));

    // A section can be secret as a whole, and its values then carry no mark of their own.
    const whollySecret = ESC_SECTIONS.filter((section, index) => {
      const hasSecretValue = exports.some((each) => each.section === section && each.secret);
      return sections[index]?.secret && !hasSecretValue;
    });
    return exports.map((each) => ({ ...each, secret: each.secret || whollySecret.includes(each.section) }));
  }

  /** Has the service compute ESC expressions, and returns their values in the same order. */
  async #compute(expressions: readonly Json[]): Promise<StackConfig[string][]> {
    const byKey = Object.fromEntries(expressions.map((expression, index) => [`esc-exports:${index}`, expression]));
    const environment = withConfigValues(this.file.environment, byKey);
    // The stack's own config stays, because older CLIs check here that the keys which the project requires are set.
    const config = { ...objectOr(this.file.config), [PLAIN_KEY]: "" };
    const text = JSON.stringify({ ...this.file, environment, config });
    const configFile = await copyOfConfig(this.scratch, "exports.yaml", text);

    const listing = await this.store.listConfig(configFile);
    const values = Object.keys(byKey).flatMap((key) => listing[key] ?? []);
    if (values.length === expressions.length) return values;
    // The listing silently leaves out an environment that has errors. The CLI prints them only after a single value.
    const errors = this.pulumi.redact(await this.store.printConfigValue(configFile, PLAIN_KEY)).trim();
    throw new UpgradeError("command-failed", `Could not open the environment of ${this.store.name}. ${errors}`);
  }
}

/** Pulumi leaves lists and objects out of the variables and files. */
export function isExported(value: unknown): boolean {
  return !isObject(value) && !Array.isArray(value);
}

/** `declared` is a list of imports, or a whole definition. */
function withConfigValues(declared: Json | undefined, added: JsonObject): JsonObject {
  const definition = Array.isArray(declared) ? { imports: declared } : objectOr(declared);
  const values = { ...objectOr(definition.values) };
  // A reference to a missing section is an error. An empty one is merged with the imported ones, and changes nothing.
  for (const section of ESC_SECTIONS) values[section] ??= {};
  // Keys cannot be added to a `pulumiConfig` that is the result of a function.
  const ownConfig = Object.entries(objectOr(values.pulumiConfig)).filter(([key]) => !key.startsWith("fn::"));
  values.pulumiConfig = { ...Object.fromEntries(ownConfig), ...added };
  return { ...definition, values };
}
