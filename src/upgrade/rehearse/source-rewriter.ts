// Runs the rewriter on a project that is being upgraded.
import { join } from "node:path";
import semver from "semver";
import { type EditChoice, NO_CHOICE } from "../../core/advice/choose-edits.js";
import type { ProviderPath } from "../../core/path/hops.js";
import type { Target } from "../../core/report.js";
import type { ListedSite } from "../../core/rewrite/messages.js";
import type { Plugin } from "../../core/state/providers.js";
import type { Rewritten } from "../../rewrite/rewrite-program.js";
import type { SourceBump } from "../../rewrite/start-job.js";
import { Memory } from "./memory.js";
import type { RehearsalTools } from "./rehearsal-tools.js";

interface MovingStacks {
  targets: readonly Target[];
  due: readonly { paths: readonly ProviderPath[] }[];
}

export class SourceRewriter {
  constructor(
    private readonly tools: RehearsalTools,
    private readonly moving: MovingStacks,
    private readonly memory = new Memory(),
  ) {}

  /** On a bot's branch the manifest has moved already, and only the states tell what the source was written for. */
  async bumps(): Promise<SourceBump[]> {
    const { targets, due } = this.moving;
    const declared = await this.tools.copies.original.declaredVersions();
    const all = due.flatMap(({ paths }) => paths.map(({ bump }) => bump));
    return targets.flatMap(({ provider, to }) => {
      const bumps = all.filter(({ plugin }) => plugin.name === provider);
      const [oldest] = bumps.toSorted((a, b) => semver.compare(a.from, b.from));
      const current = declared.get(provider);
      const from = current && semver.major(current) < semver.major(to) ? current : oldest?.from;
      return oldest && from && from !== to ? [{ ...oldest, from, isAssumed: from !== current }] : [];
    });
  }

  /** `choices` are the edits that rehearsals have given evidence for, in the order of `bumps`. */
  async rewrite(choices: readonly EditChoice[] = []): Promise<Rewritten> {
    const bumps = (await this.bumps()).map((bump, index) => {
      const { rules, needs } = choices[index] ?? NO_CHOICE;
      return { ...bump, evidence: { rules, needs } };
    });
    const inputs = bumps.map(({ plugin, from, to, evidence }) => [plugin, from, to, evidence]);
    return this.memory.once(inputs, () => this.#run(bumps));
  }

  async #run(bumps: readonly SourceBump[]): Promise<Rewritten> {
    const { rewriteProgram } = await import("../../rewrite/rewrite-program.js");
    const { copies, plugins, scratch, events } = this.tools;
    const tools = {
      program: copies.original,
      copyOnTarget: await copies.started(this.moving.targets),
      scratch,
      events,
      schemaOf: (plugin: Plugin, version: string) => plugins.schema(plugin, version),
      generatedSdk: (plugin: Plugin, version: string) => this.#generatedSdk(plugin, version),
    };
    return rewriteProgram(tools, bumps);
  }

  async #generatedSdk({ name }: Plugin, version: string): Promise<string> {
    const { copies } = this.tools;
    const { targets } = this.moving;
    const release = [{ provider: name, to: version }];
    let program = copies.original;
    if (!(await program.isInstalled(release))) {
      const isTarget = targets.some(({ provider, to }) => provider === name && to === version);
      program = isTarget ? (await copies.start(targets).installed).program : await copies.installed(release);
    }
    return join(program.project.folder, "sdks", name);
  }
}

/** The places that need an edit, whether the rewriter has made it or not. */
export function sitesIn({ made, remaining }: Rewritten): ListedSite[] {
  return [...made, ...remaining].sort((a, b) => a.file.localeCompare(b.file, "en") || a.line - b.line);
}
