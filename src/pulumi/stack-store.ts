import { readFile } from "node:fs/promises";
import { extname, join } from "node:path";
import { parse } from "yaml";
import * as z from "zod";
import { UpgradeError } from "../core/errors.js";
import { dig, parseJson } from "../core/json.js";
import type { StackConfig } from "../core/state/credentials.js";
import { parseState } from "../core/state/parse-state.js";
import { textsIn } from "../core/state/secrets.js";
import { asJson, resourcesOf, type State } from "../core/state/state.js";
import { writePrivate } from "../system/files.js";
import type { Scratch } from "../system/scratch-folder.js";
import { type CommandPlace, configFileFlag, type PulumiCli } from "./cli.js";

const configListing = z.record(
  z.string(),
  z.object({ value: z.string().default(""), objectValue: z.unknown().optional(), secret: z.boolean().default(false) }),
);

const update = z.object({
  version: z.number().default(0),
  kind: z.string(),
  result: z.string().optional(),
  startTime: z.string(),
  endTime: z.string().optional(),
  environment: z.record(z.string(), z.string()).nullish(),
});

export type Update = z.output<typeof update>;

/**
 * A stack's state and config. They move over pipes: the Automation API's export cannot keep secrets encrypted, its
 * import leaves them in a readable file when it fails, and its `setConfig` puts them on a command line.
 */
export class StackStore {
  constructor(
    private readonly pulumi: PulumiCli,
    readonly place: CommandPlace,
    readonly name: string,
  ) {}

  /** Secrets stay encrypted. The bytes are the same until someone writes the stack. */
  async exportRaw(): Promise<string> {
    return (await this.pulumi.read(this.place, ["stack", "export", "--stack", this.name])).stdout;
  }

  /** Only Pulumi Cloud has versions. */
  async exportVersion(version: number): Promise<string> {
    const args = ["stack", "export", "--version", `${version}`, "--stack", this.name];
    return (await this.pulumi.read(this.place, args)).stdout;
  }

  /** The latest updates, newest first. */
  async history(): Promise<Update[]> {
    const args = ["stack", "history", "--json", "--stack", this.name];
    const updates = await this.pulumi.readJson(this.place, args, z.array(update), `the history of ${this.name}`);
    return updates.filter(({ kind }) => kind !== "preview");
  }

  async exportEncrypted(): Promise<State> {
    return parseState(await this.exportRaw(), `the state of ${this.name}`);
  }

  async exportDecrypted(): Promise<State> {
    const { stdout } = await this.pulumi.read(this.place, ["stack", "export", "--show-secrets", "--stack", this.name]);
    const state = parseState(stdout, `the state of ${this.name}`);
    this.pulumi.learnSecrets(textsIn(asJson(state)).secret);
    this.pulumi.learnPublicNames(resourcesOf(state).map(({ urn }) => stackAndProjectIn(urn)));
    return state;
  }

  /** `beforeEachTry` runs again after a wait for a lock, since its holder may have written the stack. */
  async import(state: State | string, beforeEachTry?: () => Promise<void>): Promise<void> {
    const input = typeof state === "string" ? state : JSON.stringify(state);
    const attempt = async (): Promise<void> => {
      await beforeEachTry?.();
      await this.pulumi.run(this.place, ["stack", "import", "--stack", this.name], { input, holdsLock: true });
    };
    try {
      await this.pulumi.retry(attempt, isLock);
    } catch (error) {
      if (!isLock(error)) throw error;
      const { commands } = this.pulumi;
      const cancel = commands.pulumi(["cancel"], this.name);
      const hint = `Wait for its holder. If that process is gone, clear the lock with \`${cancel}\`.`;
      throw new UpgradeError("locked", error.message, hint);
    }
  }

  /** The stack's config, with the project's defaults and the stack's environments merged in, and secrets decrypted. */
  async readConfig(configFile: string | undefined): Promise<StackConfig> {
    const listing = await this.listConfig(configFile);
    for (const { value, secret } of Object.values(listing)) {
      if (!secret) continue;
      // The listing does not say which parts of a structured value are secret, so every text in it is masked.
      const parts = textsIn(parseJson(value) ?? null).plain;
      this.pulumi.learnSecrets([value, ...parts]);
    }
    return listing;
  }

  /** Like `readConfig`, but the caller must see to it that the secrets are masked. */
  listConfig(configFile: string | undefined): Promise<StackConfig> {
    const args = ["config", "--show-secrets", "--json", "--stack", this.name, ...configFileFlag(configFile)];
    return this.pulumi.readJson(this.place, args, configListing, `the config of ${this.name}`);
  }

  /** What `pulumi config get` prints for a key. */
  async printConfigValue(configFile: string, key: string): Promise<string> {
    const args = ["config", "get", "--stack", this.name, ...configFileFlag(configFile), key];
    return (await this.pulumi.read(this.place, args)).stdout;
  }

  /** Encrypts a config value with the key that `configFile` names. The CLI writes the result to that file. */
  async encrypt(configFile: string, plaintext: string): Promise<string> {
    const key = "scratch:value";
    const args = ["config", "set", "--secret", "--stack", this.name, "--config-file", configFile, key];
    // The CLI drops one final line end from what it reads.
    await this.pulumi.run(this.place, args, { input: `${plaintext}\n` });
    const written: unknown = parse(await readFile(configFile, "utf8"));
    const ciphertext = dig(written, "config", key, "secure");
    if (typeof ciphertext === "string") return ciphertext;
    throw new UpgradeError("command-failed", `Could not encrypt the config of ${this.name} for the rehearsal.`);
  }

  /** Leaves the user's selected stack as it is. */
  async create(): Promise<void> {
    const args = ["stack", "init", "--no-select", "--secrets-provider", "passphrase", "--stack", this.name];
    await this.pulumi.run(this.place, args);
  }
}

/** The CLI writes to the config file that it is given, so it is only ever given a copy. */
export async function copyOfConfig(scratch: Scratch, configFile: string, text: string | undefined): Promise<string> {
  const copy = join(await scratch.newFolder("config"), `Pulumi.stack${extname(configFile)}`);
  await writePrivate(copy, text ?? "{}\n");
  return copy;
}

function stackAndProjectIn(urn: string): string {
  return urn.split("::", 2).join(" ");
}

function isLock(error: unknown): error is UpgradeError {
  return error instanceof UpgradeError && error.code === "locked";
}
