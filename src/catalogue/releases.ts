import { cached } from "../core/collections.js";
import { messageOf, unlessInterrupted } from "../core/errors.js";
import { releasesIn } from "../core/path/requests.js";
import type { Notice } from "../core/report.js";
import type { Rules } from "../core/rules/rules.js";
import type { Plugin } from "../core/state/providers.js";
import { firstLine } from "../core/text.js";

/** Where a provider's versions are listed besides the plans: the installed plugins, and the SDK's registry. */
export interface ReleaseSources {
  installed(plugin: Plugin): Promise<string[]>;
  published(provider: string): Promise<string[]>;
}

/** Which versions of a provider exist. Each source is asked once, and only when a choice has to be made. */
export class Releases {
  readonly notices: Notice[] = [];
  readonly #byProvider = new Map<string, Promise<string[]>>();

  /** Without sources, only the plans count. */
  constructor(private readonly sources?: ReleaseSources) {}

  async of(plugin: Plugin, rules: Rules): Promise<string[]> {
    const fromSources = cached(this.#byProvider, plugin.name, () => this.#find(plugin));
    return [...releasesIn(rules), ...(await fromSources)];
  }

  async #find(plugin: Plugin): Promise<string[]> {
    if (!this.sources) return [];
    // A bridged Terraform provider is in no language's registry. A package of the same name there would be another
    // provider, with other version numbers.
    const published = plugin.bridge ? [] : this.#published(this.sources, plugin);
    const versionsBySource = await Promise.all([this.sources.installed(plugin), published]);
    return versionsBySource.flat();
  }

  #published(sources: ReleaseSources, plugin: Plugin): Promise<string[]> {
    return sources.published(plugin.name).catch(unlessInterrupted((error) => this.#noteUnreachable(plugin, error)));
  }

  #noteUnreachable({ name }: Plugin, error: unknown): string[] {
    const cause = firstLine(messageOf(error));
    const message = `The registry gave no releases of ${name}, so only plans and installed plugins were consulted. ${cause}`;
    this.notices.push({ kind: "path", message });
    return [];
  }
}
