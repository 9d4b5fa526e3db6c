import { mkdir } from "node:fs/promises";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import semver from "semver";
import * as z from "zod";
import { cached } from "../core/collections.js";
import { isInterruption, messageOf, UpgradeError, unlessInterrupted } from "../core/errors.js";
import { parseJson } from "../core/json.js";
import type { Notice } from "../core/report.js";
import { BRIDGE_PLUGIN, type Bridge, type Plugin } from "../core/state/providers.js";
import { compactSchema, type Schema } from "../core/state/schema.js";
import { isOn } from "../core/text.js";
import { shellLine } from "../system/command-lines.js";
import { exists, firstExisting, MEGABYTE, namesIn, readIfPresent, replaceFile } from "../system/files.js";
import { bytesInFolder, freeBytesAt, inUnits } from "../system/free-space.js";
import { CommandError } from "../system/processes.js";
import { openWorkspace } from "./automation.js";
import type { CommandPlace, PulumiCli } from "./cli.js";
import type { PluginDownloads } from "./plugin-downloads.js";

const pluginListing = z.array(z.object({ kind: z.string(), name: z.string(), version: z.string().optional() }));

type ListedPlugin = z.output<typeof pluginListing>[number];

/** The size that is assumed for a plugin of which no release is installed. */
const USUAL_PLUGIN_BYTES = 100 * MEGABYTE;
/** A plugin's archive is about this share of its size. Pulumi keeps it in the temporary folder while it unpacks it. */
const ARCHIVE_SHARE = 0.25;

/** Raise this when the compact form of a schema changes. */
const CACHE_FORMAT = 4;

/** Keeps schemas on disk, because a release's schema never changes and fetching one can mean reading 90 MB. */
class SchemaCache {
  readonly #loaded = new Map<string, Promise<Schema | undefined>>();

  constructor(private readonly folder: string) {}

  get(key: string, fetch: () => Promise<Schema | undefined>): Promise<Schema | undefined> {
    const file = join(this.folder, `${encodeURIComponent(key)}.${CACHE_FORMAT}.json`);
    return cached(this.#loaded, key, () => this.#load(file, fetch));
  }

  async #load(file: string, fetch: () => Promise<Schema | undefined>): Promise<Schema | undefined> {
    const stored = parseJson((await readIfPresent(file)) ?? "");
    if (stored) return stored as unknown as Schema;
    const schema = await fetch();
    if (!schema) return undefined;
    try {
      await mkdir(this.folder, { recursive: true });
      await replaceFile(file, JSON.stringify(schema));
    } catch {
      // A read-only Pulumi home only makes the next run slower.
    }
    return schema;
  }
}

/** The provider binaries on this machine, and their schemas. */
export class Plugins {
  #listed?: Promise<ListedPlugin[]>;
  readonly #ensured = new Map<string, Promise<void>>();
  readonly #schemas: SchemaCache;
  /** The downloads that were left out for lack of space. A search goes on without those releases. */
  readonly notices: Notice[] = [];

  /** `place` must be outside any project, or that project's plugin settings would apply. */
  constructor(
    private readonly pulumi: PulumiCli,
    private readonly place: CommandPlace,
    private readonly downloads: PluginDownloads,
  ) {
    this.#schemas = new SchemaCache(join(pulumi.home, "upgrade-stack", "schemas"));
  }

  async installedVersions({ name, bridge }: Plugin): Promise<string[]> {
    if (bridge) {
      const folders = await namesIn(this.#folderOfReleases(bridge));
      return folders.filter((version) => semver.valid(version));
    }
    const installed = (await this.list()).filter((plugin) => plugin.kind === "resource" && plugin.name === name);
    return installed.flatMap(({ version }) => version || []);
  }

  list(): Promise<ListedPlugin[]> {
    this.#listed ??= this.pulumi.readJson(this.place, ["plugin", "ls", "--json"], pluginListing, "the list of plugins");
    return this.#listed;
  }

  /** Downloads the plugin unless it is there. A download is removed when the command ends, unless `keep` names it. */
  ensure(plugin: Plugin, version: string): Promise<void> {
    return cached(this.#ensured, `${plugin.name} ${version}`, () => this.#acquire(plugin, version));
  }

  keep(name: string, version: string): Promise<void> {
    return this.downloads.keep(name, version);
  }

  async isAvailable(plugin: Plugin, version: string): Promise<boolean> {
    return this.ensure(plugin, version).then(
      () => true,
      unlessInterrupted(() => false),
    );
  }

  /** `undefined` if the plugin cannot be downloaded, or has no schema. */
  async schema(plugin: Plugin, version: string): Promise<Schema | undefined> {
    return this.#schemas.get(schemaKey(plugin, version), async () => {
      if (!(await this.isAvailable(plugin, version))) return undefined;
      return this.#fetchSchema(plugin, version).catch(unlessInterrupted(() => undefined));
    });
  }

  /** The plugin's binary on PATH, if there is one. Pulumi uses it whichever version is asked for. */
  async ambientCopy(plugin: Plugin): Promise<string | undefined> {
    if (isOn(this.pulumi.env.PULUMI_IGNORE_AMBIENT_PLUGINS) || plugin.bridge) return undefined;
    const folders = (this.pulumi.env.PATH ?? "").split(delimiter).filter(Boolean);
    return firstExisting(folders.map((folder) => join(folder, `pulumi-resource-${plugin.name}`)));
  }

  async #acquire(plugin: Plugin, version: string): Promise<void> {
    if (plugin.bridge) {
      await this.keep(BRIDGE_PLUGIN, plugin.bridge.version);
      await this.ensure({ name: BRIDGE_PLUGIN, server: plugin.server }, plugin.bridge.version);
    }
    if ((await this.installedVersions(plugin)).includes(version)) return;
    if (isOn(this.pulumi.env.PULUMI_DISABLE_AUTOMATIC_PLUGIN_ACQUISITION)) {
      throw missingPlugin(plugin, version, "PULUMI_DISABLE_AUTOMATIC_PLUGIN_ACQUISITION forbids downloading it.");
    }
    const folder = this.#folderOf(plugin, version);
    // Someone else may have installed the plugin since the list was read.
    const wasThere = await exists(folder);
    if (!wasThere) await this.#requireSpace(plugin, version);
    try {
      await this.pulumi.retry(() => this.#download(plugin, version));
    } catch (error) {
      if (isInterruption(error)) throw error;
      throw missingPlugin(plugin, version, `could not be downloaded. ${messageOf(error)}`);
    }
    if (!wasThere) await this.downloads.add(plugin.name, version, folder);
  }

  #folderOf({ name, bridge }: Plugin, version: string): string {
    if (bridge) return join(this.#folderOfReleases(bridge), version);
    return join(this.pulumi.home, "plugins", `resource-${name}-v${version}`);
  }

  #folderOfReleases({ address }: Bridge): string {
    const cache = this.pulumi.env.PULUMI_DYNAMIC_TF_PLUGIN_CACHE_DIR || join(this.pulumi.home, "dynamic_tf_plugins");
    return join(cache, address);
  }

  /** Refuses a download that would fill a disk, which would also break whatever else is writing there. */
  async #requireSpace(plugin: Plugin, version: string): Promise<void> {
    const pluginBytes = await this.#likelySize(plugin, version);
    const archiveBytes = pluginBytes * ARCHIVE_SHARE;
    // The archive is counted on the plugins' disk too, because that is usually the disk of the temporary folder.
    const needs = [
      { folder: dirname(this.#folderOf(plugin, version)), bytes: pluginBytes + archiveBytes },
      { folder: tmpdir(), bytes: archiveBytes },
    ];
    for (const { folder, bytes } of needs) {
      const freeBytes = await freeBytesAt(folder);
      if (freeBytes === undefined || freeBytes >= bytes) continue;
      const shortage = `it needs about ${inUnits(bytes)} in ${folder}, where ${inUnits(freeBytes)} are free`;
      const message = `The plugin for ${plugin.name} ${version} was not downloaded: ${shortage}.`;
      this.notices.push({ kind: "not-checked", message });
      const hint = "Free some space. `pulumi plugin ls` lists the plugins, and `pulumi plugin rm` removes one.";
      throw new UpgradeError("missing-plugin", message, hint);
    }
  }

  /** Pulumi does not tell a plugin's size before the download, so the nearest release that is at hand stands for it. */
  async #likelySize(plugin: Plugin, version: string): Promise<number> {
    const releases = semver.sort(await this.installedVersions(plugin));
    const nearest = releases.findLast((release) => semver.lt(release, version)) ?? releases[0];
    return nearest ? bytesInFolder(this.#folderOf(plugin, nearest)) : USUAL_PLUGIN_BYTES;
  }

  async #download(plugin: Plugin, version: string): Promise<void> {
    const workspace = await openWorkspace(this.pulumi, this.place);
    // The Terraform bridge downloads a provider when it is first asked for that provider's schema.
    if (plugin.bridge) await this.#fetchSchema(plugin, version);
    else if (plugin.server) await workspace.installPluginFromServer(plugin.name, version, plugin.server);
    else await workspace.installPlugin(plugin.name, version);
  }

  async #fetchSchema({ name, bridge }: Plugin, version: string): Promise<Schema> {
    const source = bridge ? [`${BRIDGE_PLUGIN}@${bridge.version}`, bridge.address, version] : [`${name}@${version}`];
    const printed = await this.#printSchema(source);
    return compactSchema(parseJson(printed), `the schema of ${name} ${version}`, name);
  }

  async #printSchema(source: readonly string[]): Promise<string> {
    try {
      const { stdout } = await this.pulumi.run(this.place, ["package", "get-schema", ...source], {
        confidential: true,
      });
      return stdout;
    } catch (error) {
      // Newer CLIs print the schema first, and fail afterwards if it does not validate.
      if (error instanceof CommandError && error.output.stdout) return error.output.stdout;
      throw error;
    }
  }
}

function schemaKey({ name, bridge }: Plugin, version: string): string {
  const parts = bridge ? [bridge.address, bridge.version, version] : [name, version];
  return parts.filter(Boolean).join("@");
}

function missingPlugin(plugin: Plugin, version: string, cause: string): UpgradeError {
  const message = `The plugin for ${plugin.name} ${version} is not installed, and ${cause}`;
  if (plugin.bridge) return new UpgradeError("missing-plugin", message, "Check that the release exists.");
  const serverFlag = plugin.server ? ` ${shellLine(["--server", plugin.server])}` : "";
  const install = `pulumi plugin install resource ${plugin.name} ${version}${serverFlag}`;
  return new UpgradeError("missing-plugin", message, `Check that the release exists, and run \`${install}\`.`);
}
