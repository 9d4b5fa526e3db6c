import { cached } from "../core/collections.js";
import { messageOf, unlessInterrupted } from "../core/errors.js";
import { releasesIn } from "../core/path/requests.js";
import type { Notice } from "../core/report.js";
import type { Rules } from "../core/rules/rules.js";
import type { Plugin } from "../core/state/providers.js";
import { firstLine } from "../core/text.js";

/** Places that know of releases, besides the plans. */
export interface ReleaseSources {
  installed(plugin: Plugin): Promise<string[]>;
  published(provider: string): Promise<string[]>;
}

/** Which versions of a provider exist. Each source is asked once, and only when a choice has to be made. */
export class Releases {
  readonly notices: Notice[] = [];
  readonly #found = new Map<string, Promise<string[]>>();

  /** Without sources, only the plans count. */
  constructor(private readonly sources?: ReleaseSources) {}

  async of(plugin: Plugin, rules: Rules): Promise<string[]> {
    const found = cached(this.#found, plugin.name, () => this.#find(plugin));
    return [...releasesIn(rules), ...(await found)];
  }

  async #find(plugin: Plugin): Promise<string[]> {
    if (!this.sources) return [];
    // A package of the same name in a language's registry would be another provider, with other version numbers.
    const published = plugin.bridge
      ? []
      : this.sources.published(plugin.name).catch(unlessInterrupted((error) => this.#unreachable(plugin, error)));
    return (await Promise.all([this.sources.installed(plugin), published])).flat();
  }

  #unreachable({ name }: Plugin, error: unknown): string[] {
    const cause = firstLine(messageOf(error));
    const message = `The registry gave no releases of ${name}, so only plans and installed plugins were consulted. ${cause}`;
    this.notices.push({ kind: "path", message });
    return [];
  }
}
