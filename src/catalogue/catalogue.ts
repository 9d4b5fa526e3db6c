import { cached } from "../core/collections.js";
import { narrowToConditions } from "../core/patch/conditions.js";
import type { Notice } from "../core/report.js";
import type { Plan } from "../core/rules/plan.js";
import { idleRules, unexplainedAllowances } from "../core/rules/plan-notices.js";
import { narrowToTypes, type Rules, rulesFor } from "../core/rules/rules.js";
import type { Plugin } from "../core/state/providers.js";
import { resourcesOf, type State, typesIn } from "../core/state/state.js";
import { type NamedPlans, namedPlanFiles, ownPlanFiles, readPlans, shippedPlansFor } from "./plan-files.js";

/** The plans in force for one project. */
export class Catalogue {
  readonly #shipped = new Map<string, Promise<Plan[]>>();

  private constructor(
    readonly ownPlans: readonly Plan[],
    private readonly namedPlans: readonly Plan[],
  ) {}

  /** Reads the user's plans now, so that a bad one is found before any work, and shipped ones as they are needed. */
  static async open(projectFolder: string, named: NamedPlans): Promise<Catalogue> {
    const read = async (files: string[]): Promise<Plan[]> => (await Promise.all(files.map(readPlans))).flat();
    return new Catalogue(await read(await ownPlanFiles(projectFolder)), await read(await namedPlanFiles(named)));
  }

  /** What may be amiss in the user's plans, for a run on these states. */
  noticesFor(states: readonly State[]): Notice[] {
    return [...idleRules(this.ownPlans, states), ...unexplainedAllowances([...this.ownPlans, ...this.namedPlans])];
  }

  /** The rules for a provider, less those that concern none of the states. */
  async rulesFor(plugin: Plugin, states: readonly State[]): Promise<Rules> {
    const rules = await this.allRulesFor(plugin);
    return narrowToConditions(narrowToTypes(rules, states.flatMap(typesIn)), states.flatMap(resourcesOf));
  }

  async allRulesFor(plugin: Plugin): Promise<Rules> {
    const shipped = await cached(this.#shipped, plugin.name, () => shippedPlansFor(plugin.name));
    return rulesFor([...shipped, ...this.ownPlans, ...this.namedPlans], plugin);
  }
}
