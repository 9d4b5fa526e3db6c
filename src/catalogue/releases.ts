import { cached } from "../core/collections.js";
import { messageOf, unlessInterrupted } from "../core/errors.js";
import { releasesIn } from "../core/path/requests.js";
import type { Notice } from "../core/report.js";
import type { Rules } from "../core/rules/rules.js";
import type { Plugin } from "../core/state/providers.js";
import { firstLine } from "../core/text.js";

/** Where a provider's versions are listed besides the plans: the installed plugins, and a registry. */
export interface ReleaseSources {
  installed(plugin: Plugin): Promise<string[]>;
  /** Asks the registry of the provider's SDK. */
  published(provider: string): Promise<string[]>;
  /** Asks a Terraform provider's own registry. */
  bridged(address: string): Promise<string[]>;
}

interface FoundReleases {
  versions: string[];
  /** Why the registry gave none. */
  failure?: string;
}

/** Which versions of a provider exist. Each source is asked once. */
export class Releases {
  readonly #byProvider = new Map<string, Promise<FoundReleases>>();
  readonly #notices = new Map<string, Notice>();

  /** Without sources, only the plans count. */
  constructor(private readonly sources?: ReleaseSources) {}

  get notices(): Notice[] {
    return [...this.#notices.values()];
  }

  /** For making a choice. If the registry cannot be reached, a notice says that the choice was made without it. */
  async of(plugin: Plugin, rules: Rules): Promise<string[]> {
    const { failure } = await this.#found(plugin);
    const message = `The registry gave no releases of ${plugin.name}, so only plans and installed plugins were consulted. ${failure}`;
    if (failure) this.#notices.set(plugin.name, { kind: "path", message });
    return this.known(plugin, rules);
  }

  /** The same, for a remark that a run can do without. */
  async known(plugin: Plugin, rules: Rules): Promise<string[]> {
    return [...releasesIn(rules), ...(await this.#found(plugin)).versions];
  }

  #found(plugin: Plugin): Promise<FoundReleases> {
    return cached(this.#byProvider, plugin.name, async () => {
      if (!this.sources) return { versions: [] };
      const [installed, published] = await Promise.all([
        this.sources.installed(plugin),
        publishedIn(this.sources, plugin),
      ]);
      return { ...published, versions: [...installed, ...published.versions] };
    });
  }
}

async function publishedIn(sources: ReleaseSources, plugin: Plugin): Promise<FoundReleases> {
  // A bridged Terraform provider is in no language's registry. A package of the same name there would be another
  // provider, with other version numbers.
  const listing = plugin.bridge ? sources.bridged(plugin.bridge.address) : sources.published(plugin.name);
  return listing.then(
    (versions) => ({ versions }),
    unlessInterrupted((error) => ({ versions: [], failure: firstLine(messageOf(error)) })),
  );
}
